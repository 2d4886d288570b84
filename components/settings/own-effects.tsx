import { RISK_LEVELS } from "@/lib/domain/effects/effects";
import { useApiMutation } from "../data/use-api-mutation";
import { useSession } from "../data/session";
import { PageSection } from "../ui/page";
import { RISK_LABELS } from "../labels/labels";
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
        value={useSession().settings.ownEffects}
        tidy={(typed) => typed.toLowerCase().replace(/\s+/g, "_")}
        save={(ownEffects, quiet) => act("updateSettings", { ownEffects }, { quiet, done: "Effects saved" })}
      />
    </PageSection>
  );
}
