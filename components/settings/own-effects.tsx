import { RISK_LEVELS } from "@/lib/domain/effects/effects";
import { useSettings } from "../data/session";
import { useApiMutation } from "../data/use-api-mutation";
import { RISK_LABELS } from "../labels/labels";
import { PageSection } from "../ui/page";
import { NameLevelListEditor } from "./level-list";

export function CustomEffectSettings() {
  const act = useApiMutation();
  return (
    <PageSection title="Your own effects">
      <NameLevelListEditor
        noun="effect"
        scale="risk"
        placeholder="Such as book_travel"
        help="A policy can then allow or forbid it. From high risk up, each use needs an approval."
        levels={RISK_LEVELS.map((risk) => [risk, `${RISK_LABELS[risk]} risk`])}
        usual="high"
        value={useSettings().ownEffects}
        tidy={(typed) => typed.toLowerCase().replace(/\s+/g, "_")}
        save={(ownEffects, quiet) => act("updateSettings", { ownEffects }, { quiet, done: "Effects saved" })}
      />
    </PageSection>
  );
}
