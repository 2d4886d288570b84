import { useState } from "react";
import { BUILT_IN_EFFECTS_BY_RISK } from "@/lib/domain/effects/effects";
import { grantLimitsForRole } from "@/lib/domain/grants/grant";
import { refuseField } from "@/lib/domain/decision";
import { useApiMutation } from "../data/use-api-mutation";
import { useSession } from "../data/session";
import { Dialog } from "../ui/dialog";
import { SelectField, TextField } from "../ui/fields";
import { FormButtonRow, Form, SubmitButton } from "../ui/form";
import { humaniseName } from "../labels/labels";
import { GrantHolderField, useGrantHolder } from "./holder-field";
import { lastDayToExpiry, GrantExpiryField } from "./grant-expiry";
import { GrantPreview } from "./grant-preview";

interface Props {
  holderId?: string;
  /** An effect request whose effect and target prefill the form. */
  like?: { effect: string; target: string };
  onGiven?: (standing: { holderId: string; effect: string; target: string }) => void;
  onClose: () => void;
}

export function StandingPermissionDialog({ holderId: first = "", like, onGiven, onClose }: Props) {
  const act = useApiMutation();
  const { ownEffects, timeZone } = useSession().settings;
  const [holderId, setHolderId] = useState(first);
  const [effect, setEffect] = useState(like?.effect ?? "deploy");
  const [target, setTarget] = useState(like?.target ?? "");
  const [lastDay, setLastDay] = useState("");
  const holder = useGrantHolder(holderId);
  const effects = new Set([...BUILT_IN_EFFECTS_BY_RISK.high, ...Object.keys(ownEffects), effect]);
  const standing = { effect, target: target.trim() };
  const expiresAt = lastDayToExpiry(lastDay, timeZone);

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
          <GrantHolderField value={holderId} onChange={setHolderId} />
          <SelectField
            label="Effect"
            name="standing.effect"
            of={[...effects].map((name): [string, string] => [name, humaniseName(name)])}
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
        <GrantExpiryField value={lastDay} onChange={setLastDay} />
        {standing.target && (
          <GrantPreview
            name={holder.name}
            terms={{
              ...grantLimitsForRole("worker"),
              role: null,
              actions: [],
              cards: [],
              holder,
              standing,
              expiresAt,
            }}
          />
        )}
        <FormButtonRow>
          <SubmitButton>Give the permission</SubmitButton>
        </FormButtonRow>
      </Form>
    </Dialog>
  );
}
