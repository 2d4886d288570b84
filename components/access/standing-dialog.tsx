import { useState } from "react";
import { EFFECTS } from "@/lib/domain/authority/effects";
import { limitsOf } from "@/lib/domain/authority/grant";
import { refuseField } from "@/lib/domain/decision";
import { useAct } from "../data/act";
import { useDesk } from "../data/desk";
import { Dialog } from "../ui/dialog";
import { SelectField, TextField } from "../ui/fields";
import { Actions, Form, Submit } from "../ui/form";
import { inWords } from "../words/labels";
import { HolderField, useHolder } from "./holder-field";
import { endOf, LastDayField } from "./last-day";
import { Preview } from "./preview";

interface Props {
  holderId?: string;
  /** A request to start from. */
  like?: { effect: string; target: string };
  onGiven?: (standing: { holderId: string; effect: string; target: string }) => void;
  onClose: () => void;
}

export function StandingDialog({ holderId: first = "", like, onGiven, onClose }: Props) {
  const act = useAct();
  const { ownEffects, timeZone } = useDesk().settings;
  const [holderId, setHolderId] = useState(first);
  const [effect, setEffect] = useState(like?.effect ?? "deploy");
  const [target, setTarget] = useState(like?.target ?? "");
  const [lastDay, setLastDay] = useState("");
  const holder = useHolder(holderId);
  const effects = new Set([...EFFECTS.high, ...Object.keys(ownEffects), effect]);
  const standing = { effect, target: target.trim() };
  const expiresAt = endOf(lastDay, timeZone);

  const give = async () => {
    if (!holderId) return refuseField("holderId", "Choose who gets it.");
    const given = await act(
      "issueGrant",
      { holderId, standing, expiresAt: expiresAt ?? undefined },
      { quiet: true, done: `${holder.name} has a standing permission` },
    );
    if (given.ok) onGiven?.({ holderId, ...standing });
    return given;
  };

  return (
    <Dialog title="Give a standing permission" onClose={onClose}>
      <Form submit={give} onDone={onClose}>
        <div className="grid grid-cols-2 gap-4">
          <HolderField value={holderId} onChange={setHolderId} />
          <SelectField
            label="Effect"
            name="standing.effect"
            of={[...effects].map((name): [string, string] => [name, inWords(name)])}
            value={effect}
            onChange={(event) => setEffect(event.target.value)}
          />
        </div>
        <TextField
          label="Destination"
          name="standing.target"
          placeholder="staging"
          help="A request has to name it in exactly these words."
          value={target}
          onChange={(event) => setTarget(event.target.value)}
        />
        <LastDayField value={lastDay} onChange={setLastDay} />
        {standing.target && (
          <Preview
            name={holder.name}
            terms={{ ...limitsOf("worker"), role: null, actions: [], cards: [], holder, standing, expiresAt }}
          />
        )}
        <Actions>
          <Submit>Give the permission</Submit>
        </Actions>
      </Form>
    </Dialog>
  );
}
