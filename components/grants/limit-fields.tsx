import type { GrantView } from "@/lib/contracts/views/auth";
import { type Risk, RISK_LEVELS } from "@/lib/domain/effects/effects";
import { MAX_DELEGATION_DEPTH } from "@/lib/domain/grants/grant";
import { SENSITIVITIES, type Sensitivity } from "@/lib/domain/grants/sensitivity";
import { isAtLeastOnScale, includesAll } from "@/lib/domain/values";
import { DisclosureSummary } from "../ui/disclosure";
import { SelectField, MultiToggleGroup } from "../ui/fields";
import { CARD_FIELD_GROUPS } from "../labels/fields";
import { formatDelegationDepth } from "../labels/grant";
import { humaniseName, RISK_LABELS, SENSITIVITY_LABELS } from "../labels/labels";
import type { GrantDraft } from "./grant-draft";

interface Props {
  draft: GrantDraft;
  parent: GrantView | undefined;
  set: (patch: Partial<GrantDraft>) => void;
}

export function GrantLimitFields({ draft, parent, set }: Props) {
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
          onChange={({ target }) => set({ maxRisk: target.value as Risk })}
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
          onChange={({ target }) => set({ maxSensitivity: target.value as Sensitivity })}
        />
        <SelectField
          label="Can be handed on"
          name="depth"
          of={depths.map((depth): [string, string] => [
            String(depth),
            depth ? humaniseName(formatDelegationDepth(depth)) : "No",
          ])}
          value={draft.depth}
          onChange={({ target }) => set({ depth: Number(target.value) })}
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
