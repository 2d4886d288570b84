import { useState } from "react";
import { refuseField } from "@/lib/domain/decision";
import { BUILT_IN_EFFECTS_BY_RISK } from "@/lib/domain/effects/effects";
import { grantLimitsForRole } from "@/lib/domain/grants/grant";
import { useSettings } from "../data/session";
import { useFormMutation } from "../data/use-api-mutation";
import { nameOptions } from "../labels/labels";
import { SelectField, TextField } from "../ui/fields";
import { FormDialog } from "../ui/form-dialog";
import { GrantPreview } from "./grant-description";
import { lastDayToExpiry, GrantExpiryField } from "./grant-expiry";
import { GrantHolderField, useGrantHolder } from "./holder-field";

interface Props {
  holderId?: string;
  /** An effect request whose effect and target prefill the form. */
  like?: { effect: string; target: string };
  onGiven?: (standing: { holderId: string; effect: string; target: string }) => void;
  onClose: () => void;
}

export function StandingPermissionDialog({ holderId: first = "", like, onGiven, onClose }: Props) {
  const act = useFormMutation();
  const { ownEffects, timeZone } = useSettings();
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
      `${holder.name} has a standing permission`,
    );
    if (given.ok) onGiven?.({ holderId, ...standing });
    return given;
  };

  return (
    <FormDialog
      title="Give a standing permission"
      button="Give the permission"
      submit={give}
      onClose={onClose}
    >
      <div className="grid grid-cols-2 gap-4">
        <GrantHolderField value={holderId} onValue={setHolderId} />
        <SelectField
          label="Effect"
          name="standing.effect"
          of={nameOptions([...effects])}
          value={effect}
          onValue={setEffect}
        />
      </div>
      <TextField
        label="Destination"
        name="standing.target"
        placeholder="staging"
        help="A request has to name it in exactly these words."
        value={target}
        onValue={setTarget}
      />
      <GrantExpiryField value={lastDay} onValue={setLastDay} />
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
    </FormDialog>
  );
}
