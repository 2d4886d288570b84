import { useState } from "react";
import type { GrantView } from "@/lib/contracts/views/auth";
import { refuseField } from "@/lib/domain/decision";
import { pick } from "@/lib/domain/values";
import { useSettings } from "../data/session";
import { useFormMutation } from "../data/use-api-mutation";
import { humaniseName } from "../labels/labels";
import { MultiToggleGroup } from "../ui/fields";
import { FormDialog } from "../ui/form-dialog";
import { GrantPreview } from "./grant-description";
import { type GrantDraft, createGrantDraft, listGrantableAbilities, draftToGrantTerms } from "./grant-draft";
import { GrantExpiryField } from "./grant-expiry";
import { GrantHolderField, useGrantHolder } from "./holder-field";
import { GrantLimitFields, GrantScopeFields } from "./limit-fields";

interface Props {
  holderId?: string;
  /** The existing grant that is being delegated, in whole or in part. */
  parent?: GrantView;
  onClose: () => void;
}

export function GrantDialog({ holderId = "", parent, onClose }: Props) {
  const act = useFormMutation();
  const { timeZone } = useSettings();
  const [draft, setDraft] = useState(() => createGrantDraft(holderId, parent));
  const set = (patch: Partial<GrantDraft>) => setDraft((before) => ({ ...before, ...patch }));
  const holder = useGrantHolder(draft.holderId);
  const terms = draftToGrantTerms(draft, holder, parent, timeZone);
  const offered = listGrantableAbilities(holder, parent);
  // The read abilities that a selected ability needs also appear selected, until that ability is deselected.
  const implied = offered
    .flatMap(({ words, needs }) => (needs && draft.abilities.includes(words) ? needs.words : []))
    .filter((words) => !draft.abilities.includes(words));

  const give = async () => {
    if (!draft.holderId) return refuseField("holderId", "Choose who gets it.");
    if (terms.actions.length === 0)
      return refuseField("actions", "Choose at least one thing that they may do.");
    return act(
      "issueGrant",
      {
        ...pick(terms, ["actions", "targets", "maxRisk", "maxSensitivity", "depth"]),
        holderId: draft.holderId,
        parentId: parent?.id,
        fields: terms.fields ?? undefined,
        expiresAt: terms.expiresAt ?? undefined,
      },
      `${holder.name} has the grant`,
    );
  };

  return (
    <FormDialog
      wide
      title={parent ? "Hand on a grant" : "Give a grant"}
      about={parent ? "It can be as wide as yours, and no wider." : "It adds to what they may do already."}
      button={parent ? "Hand it on" : "Give the grant"}
      submit={give}
      onClose={onClose}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <GrantHolderField value={draft.holderId} onValue={(holderId) => set({ holderId })} />
        <GrantExpiryField value={draft.lastDay} onValue={(lastDay) => set({ lastDay })} />
      </div>
      <MultiToggleGroup
        label="They may"
        of={offered.map(({ words }) => [words, humaniseName(words)])}
        value={[...draft.abilities, ...implied]}
        onChange={(chosen) => set({ abilities: chosen.filter((words) => !implied.includes(words)) })}
      />
      <GrantScopeFields draft={draft} set={set} />
      <GrantLimitFields draft={draft} parent={parent} set={set} />
      {terms.actions.length > 0 && <GrantPreview name={holder.name} terms={terms} />}
    </FormDialog>
  );
}
