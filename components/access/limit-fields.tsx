import type { GrantView } from "@/lib/contracts/views/authority";
import { type Risk, RISKS } from "@/lib/domain/authority/effects";
import { MOST_DEPTH } from "@/lib/domain/authority/grant";
import { SENSITIVITIES, type Sensitivity } from "@/lib/domain/authority/sensitivity";
import { atLeast, includesAll } from "@/lib/domain/values";
import { Summary } from "../ui/disclosure";
import { SelectField, Toggles } from "../ui/fields";
import { FIELD_GROUPS } from "../words/fields";
import { sayDepth } from "../words/grant";
import { inWords, RISK, SENSITIVITY } from "../words/labels";
import type { Draft } from "./draft";

interface Props {
  draft: Draft;
  parent: GrantView | undefined;
  set: (patch: Partial<Draft>) => void;
}

export function LimitFields({ draft, parent, set }: Props) {
  const depths = Array.from({ length: parent?.depth ?? MOST_DEPTH }, (_, depth) => depth);
  const groups = FIELD_GROUPS.filter(({ fields }) => includesAll(parent?.fields ?? fields, fields));
  return (
    <>
      <div className="grid gap-4 sm:grid-cols-3">
        <SelectField
          label="Risk up to"
          name="maxRisk"
          of={upTo(RISKS, parent?.maxRisk ?? "restricted", RISK)}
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
          of={upTo(SENSITIVITIES, parent?.maxSensitivity ?? "restricted", SENSITIVITY)}
          value={draft.maxSensitivity}
          onChange={({ target }) => set({ maxSensitivity: target.value as Sensitivity })}
        />
        <SelectField
          label="Can be handed on"
          name="depth"
          of={depths.map((depth): [string, string] => [
            String(depth),
            depth ? inWords(sayDepth(depth)) : "No",
          ])}
          value={draft.depth}
          onChange={({ target }) => set({ depth: Number(target.value) })}
        />
      </div>
      <details>
        <Summary className="w-fit py-0.5 font-medium">Limit the fields of cards</Summary>
        <div className="mt-2">
          <Toggles
            label="They may set only"
            of={groups.map(({ word }) => [word, inWords(word)])}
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

function upTo<T extends string>(scale: readonly T[], most: T, words: Record<T, string>): [string, string][] {
  return scale.filter((level) => atLeast(scale, most, level)).map((level) => [level, words[level]]);
}
