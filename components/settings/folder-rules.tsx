import { SENSITIVITIES } from "@/lib/domain/authority/sensitivity";
import { useAct } from "../data/act";
import { useDesk } from "../data/desk";
import { Section } from "../ui/page";
import { SENSITIVITY } from "../words/labels";
import { LevelList } from "./level-list";

const RAISED = SENSITIVITIES.filter((level) => level !== "normal");

export function FolderRules() {
  const act = useAct();
  return (
    <Section title="Sensitive folders">
      <LevelList
        noun="folder"
        scale="sensitivity"
        placeholder="Such as Areas/Health"
        help="Its notes are at least this sensitive. Restricted takes a grant naming the folder; highly restricted is yours alone."
        levels={RAISED.map((level) => [level, SENSITIVITY[level]])}
        usual="restricted"
        value={useDesk().settings.folderRules}
        tidy={(typed) => typed.replace(/^\/+|\/+$/g, "")}
        save={(folderRules, quiet) =>
          act("updateSettings", { folderRules }, { quiet, done: "Folder rules saved" })
        }
      />
    </Section>
  );
}
