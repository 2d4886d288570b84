import { useSession } from "../data/session";
import { TextField, MultiToggleGroup } from "../ui/fields";
import { humaniseName } from "../labels/labels";
import { CardPicker } from "./card-picker";
import type { GrantDraft } from "./grant-draft";

export function GrantScopeFields({
  draft,
  set,
}: {
  draft: GrantDraft;
  set: (patch: Partial<GrantDraft>) => void;
}) {
  const { domains } = useSession().settings;
  return (
    <>
      <div className="grid gap-4 sm:grid-cols-[auto_minmax(0,1fr)] sm:gap-x-6">
        <div className="sm:max-w-56">
          <MultiToggleGroup
            label="Only in domains"
            of={[...new Set([...domains, ...draft.domains])].map((name) => [name, humaniseName(name)])}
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
