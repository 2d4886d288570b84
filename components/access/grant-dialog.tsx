import { useState } from "react";
import type { GrantView } from "@/lib/contracts/views/authority";
import { refuseField } from "@/lib/domain/decision";
import { useAct } from "../data/act";
import { useDesk } from "../data/desk";
import { Dialog } from "../ui/dialog";
import { Toggles } from "../ui/fields";
import { Actions, Form, Submit } from "../ui/form";
import { inWords } from "../words/labels";
import { type Draft, firstDraft, inputOf, offeredTo, termsOf } from "./draft";
import { HolderField, useHolder } from "./holder-field";
import { LastDayField } from "./last-day";
import { LimitFields } from "./limit-fields";
import { Preview } from "./preview";
import { TargetFields } from "./target-fields";

interface Props {
  holderId?: string;
  /** The grant to hand on a part of. */
  parent?: GrantView;
  onClose: () => void;
}

export function GrantDialog({ holderId = "", parent, onClose }: Props) {
  const act = useAct();
  const { timeZone } = useDesk().settings;
  const [draft, setDraft] = useState(() => firstDraft(holderId, parent));
  const set = (patch: Partial<Draft>) => setDraft((before) => ({ ...before, ...patch }));
  const holder = useHolder(draft.holderId);
  const terms = termsOf(draft, holder, parent, timeZone);
  const offered = offeredTo(holder, parent);
  // The reads that come with what was chosen show as chosen too, and go when it goes.
  const implied = offered
    .flatMap(({ words, needs }) => (needs && draft.abilities.includes(words) ? needs.words : []))
    .filter((words) => !draft.abilities.includes(words));

  const give = async () => {
    if (!draft.holderId) return refuseField("holderId", "Choose who gets it.");
    if (terms.actions.length === 0)
      return refuseField("actions", "Choose at least one thing that they may do.");
    return act(
      "issueGrant",
      { holderId: draft.holderId, parentId: parent?.id, ...inputOf(terms) },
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
          <HolderField value={draft.holderId} onChange={(holderId) => set({ holderId })} />
          <LastDayField value={draft.lastDay} onChange={(lastDay) => set({ lastDay })} />
        </div>
        <Toggles
          label="They may"
          of={offered.map(({ words }) => [words, inWords(words)])}
          value={[...draft.abilities, ...implied]}
          onChange={(chosen) => set({ abilities: chosen.filter((words) => !implied.includes(words)) })}
        />
        <TargetFields draft={draft} set={set} />
        <LimitFields draft={draft} parent={parent} set={set} />
        {terms.actions.length > 0 && <Preview name={holder.name} terms={terms} />}
        <Actions>
          <Submit>{parent ? "Hand it on" : "Give the grant"}</Submit>
        </Actions>
      </Form>
    </Dialog>
  );
}
