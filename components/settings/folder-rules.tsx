import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import { useSettings } from "../data/session";
import { useApiMutation } from "../data/use-api-mutation";
import { SENSITIVITY_LABELS } from "../labels/labels";
import { PageSection } from "../ui/page";
import { NameLevelListEditor } from "./level-list";

const LEVELS_ABOVE_NORMAL = SENSITIVITIES.filter((level) => level !== "normal");

export function SensitiveFolderSettings() {
  const act = useApiMutation();
  return (
    <PageSection title="Sensitive folders">
      <NameLevelListEditor
        noun="folder"
        scale="sensitivity"
        placeholder="Such as Areas/Health"
        help="Its notes are at least this sensitive. Restricted takes a grant naming the folder; highly restricted is yours alone."
        levels={LEVELS_ABOVE_NORMAL.map((level) => [level, SENSITIVITY_LABELS[level]])}
        usual="restricted"
        value={useSettings().folderRules}
        tidy={(typed) => typed.replace(/^\/+|\/+$/g, "")}
        save={(folderRules, quiet) =>
          act("updateSettings", { folderRules }, { quiet, done: "Folder rules saved" })
        }
      />
    </PageSection>
  );
}
