import { useState } from "react";
import type { GrantView } from "@/lib/contracts/views/auth";
import { refuseField } from "@/lib/domain/decision";
import { useApiMutation } from "../data/use-api-mutation";
import { useSession } from "../data/session";
import { Dialog } from "../ui/dialog";
import { MultiToggleGroup } from "../ui/fields";
import { FormButtonRow, Form, SubmitButton } from "../ui/form";
import { humaniseName } from "../labels/labels";
import {
  type GrantDraft,
  createGrantDraft,
  toIssueGrantInput,
  listGrantableAbilities,
  draftToGrantTerms,
} from "./grant-draft";
import { GrantHolderField, useGrantHolder } from "./holder-field";
import { GrantExpiryField } from "./grant-expiry";
import { GrantLimitFields } from "./limit-fields";
import { GrantPreview } from "./grant-preview";
import { GrantScopeFields } from "./target-fields";

interface Props {
  holderId?: string;
  /** The existing grant that is being delegated, in whole or in part. */
  parent?: GrantView;
  onClose: () => void;
}

export function GrantDialog({ holderId = "", parent, onClose }: Props) {
  const act = useApiMutation();
  const { timeZone } = useSession().settings;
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
      { holderId: draft.holderId, parentId: parent?.id, ...toIssueGrantInput(terms) },
      { quiet: true, done: `${holder.name} has the grant` },
    );
  };

  return (
    <Dialog
      wide
      title={parent ? "Hand on a grant" : "Give a grant"}
      about={parent ? "It can be as wide as yours, and no wider." : "It adds to what they may do already."}
      onClose={onClose}
    >
      <Form submit={give} onDone={onClose}>
        <div className="grid gap-4 sm:grid-cols-2">
          <GrantHolderField value={draft.holderId} onChange={(holderId) => set({ holderId })} />
          <GrantExpiryField value={draft.lastDay} onChange={(lastDay) => set({ lastDay })} />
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
        <FormButtonRow>
          <SubmitButton>{parent ? "Hand it on" : "Give the grant"}</SubmitButton>
        </FormButtonRow>
      </Form>
    </Dialog>
  );
}
