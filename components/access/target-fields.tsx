import { useDesk } from "../data/desk";
import { TextField, Toggles } from "../ui/fields";
import { inWords } from "../words/labels";
import { CardPicker } from "./card-picker";
import type { Draft } from "./draft";

export function TargetFields({ draft, set }: { draft: Draft; set: (patch: Partial<Draft>) => void }) {
  const { domains } = useDesk().settings;
  return (
    <>
      <div className="grid gap-4 sm:grid-cols-[auto_minmax(0,1fr)] sm:gap-x-6">
        <div className="sm:max-w-56">
          <Toggles
            label="Only in domains"
            of={[...new Set([...domains, ...draft.domains])].map((name) => [name, inWords(name)])}
            value={draft.domains}
            onChange={(chosen) => set({ domains: chosen })}
          />
        </div>
        <CardPicker value={draft.cards} onChange={(cards) => set({ cards })} />
      </div>
      <TextField
        label="Only in vault folders"
        name="targets.folders"
        placeholder="Every folder"
        help="With commas between, such as Projects, Resources/Plants."
        value={draft.folders}
        onChange={({ target }) => set({ folders: target.value })}
      />
    </>
  );
}
