import { RISKS } from "@/lib/domain/authority/effects";
import { useAct } from "../data/act";
import { useDesk } from "../data/desk";
import { Section } from "../ui/page";
import { RISK } from "../words/labels";
import { LevelList } from "./level-list";

export function OwnEffects() {
  const act = useAct();
  return (
    <Section title="Your own effects">
      <LevelList
        noun="effect"
        scale="risk"
        placeholder="Such as book_travel"
        help="A policy can then allow or forbid it. From high risk up, each use needs an approval."
        levels={RISKS.map((risk) => [risk, `${RISK[risk]} risk`])}
        usual="high"
        value={useDesk().settings.ownEffects}
        tidy={(typed) => typed.toLowerCase().replace(/\s+/g, "_")}
        save={(ownEffects, quiet) => act("updateSettings", { ownEffects }, { quiet, done: "Effects saved" })}
      />
    </Section>
  );
}
