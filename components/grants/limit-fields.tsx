import { RISK_LEVELS } from "@/lib/domain/effects/effects";
import { MAX_DELEGATION_DEPTH } from "@/lib/domain/grants/grant";
import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import { isAtLeastOnScale, includesAll, distinct } from "@/lib/domain/values";
import { useSettings } from "../data/session";
import { CARD_FIELD_GROUPS } from "../labels/fields";
import { formatDelegationDepth } from "../labels/grant";
import { humaniseName, RISK_LABELS, SENSITIVITY_LABELS, nameOptions } from "../labels/labels";
import { DisclosureSummary } from "../ui/disclosure";
import { SelectField, MultiToggleGroup, TextField } from "../ui/fields";
import { CardPicker } from "./card-picker";
import type { GrantFieldsProps } from "./grant-draft";

export function GrantLimitFields({ draft, parent, set }: GrantFieldsProps) {
  const depths = Array.from({ length: parent?.depth ?? MAX_DELEGATION_DEPTH }, (_, depth) => depth);
  const groups = CARD_FIELD_GROUPS.filter(({ fields }) => includesAll(parent?.fields ?? fields, fields));
  return (
    <>
      <div className="grid gap-4 sm:grid-cols-3">
        <SelectField
          label="Risk up to"
          name="maxRisk"
          of={levelOptionsUpTo(RISK_LEVELS, parent?.maxRisk ?? "restricted", RISK_LABELS)}
          value={draft.maxRisk}
          onValue={(text) => set({ maxRisk: text })}
        />
        <SelectField
          label="Sensitivity up to"
          name="maxSensitivity"
          help={
            draft.maxSensitivity === "restricted"
              ? "Only for the cases, tasks and folders named above."
              : undefined
          }
          of={levelOptionsUpTo(SENSITIVITIES, parent?.maxSensitivity ?? "restricted", SENSITIVITY_LABELS)}
          value={draft.maxSensitivity}
          onValue={(text) => set({ maxSensitivity: text })}
        />
        <SelectField
          label="Can be handed on"
          name="depth"
          of={depths.map((depth) => [
            String(depth),
            depth ? humaniseName(formatDelegationDepth(depth)) : "No",
          ])}
          value={String(draft.depth)}
          onValue={(text) => set({ depth: Number(text) })}
        />
      </div>
      <details>
        <DisclosureSummary className="w-fit py-0.5 font-medium">Limit the fields of cards</DisclosureSummary>
        <div className="mt-2">
          <MultiToggleGroup
            label="They may set only"
            of={groups.map(({ word }) => [word, humaniseName(word)])}
            value={groups.filter(({ fields }) => includesAll(draft.fields, fields)).map(({ word }) => word)}
            onChange={(words) =>
              set({ fields: groups.flatMap(({ word, fields }) => (words.includes(word) ? fields : [])) })
            }
          />
        </div>
      </details>
    </>
  );
}

function levelOptionsUpTo<T extends string>(
  scale: readonly T[],
  most: T,
  words: Record<T, string>,
): [string, string][] {
  return scale.filter((level) => isAtLeastOnScale(scale, most, level)).map((level) => [level, words[level]]);
}

export function GrantScopeFields({ draft, set }: GrantFieldsProps) {
  const { domains } = useSettings();
  return (
    <>
      <div className="grid gap-4 sm:grid-cols-[auto_minmax(0,1fr)] sm:gap-x-6">
        <div className="sm:max-w-56">
          <MultiToggleGroup
            label="Only in domains"
            of={nameOptions(distinct([...domains, ...draft.domains]))}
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
        onValue={(folders) => set({ folders })}
      />
    </>
  );
}
