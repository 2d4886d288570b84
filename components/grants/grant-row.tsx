import { useState } from "react";
import type { GrantView } from "@/lib/contracts/views/auth";
import { useSession } from "../data/session";
import { useFormMutation } from "../data/use-api-mutation";
import { Callout } from "../ui/badge";
import { Button } from "../ui/button";
import { TextField } from "../ui/fields";
import { FormDialog } from "../ui/form-dialog";
import { GrantDescription } from "./grant-description";
import { GrantDialog } from "./grant-dialog";
import { GrantHistory } from "./grant-history";
import { GrantLink } from "./grant-link";
import { PrivateAccessButton } from "./private-access-button";

/**
 * A row that describes one grant. When `past` is set, the list is for an earlier day and the row has no
 * buttons.
 */
export function GrantRow({ grant, past }: { grant: GrantView; past?: boolean }) {
  const { me } = useSession();
  const [open, setOpen] = useState<"revoke" | "hand on">();
  const close = () => setOpen(undefined);
  const inForce = !past && grant.state === "live";
  // The server lists another participant's grant only to those who oversee it, so such a grant can be revoked
  // here.
  const oversees = grant.holderId !== me.id;
  const changeable = inForce && grant.role !== "owner";
  const source = oversees && grant.parentId && (
    <GrantLink grantId={grant.parentId}>a grant of theirs</GrantLink>
  );
  return (
    <li className="flex items-start gap-x-6 gap-y-2 px-4 py-3 max-sm:flex-col">
      <div className="min-w-0 flex-1 space-y-1 wrap-anywhere">
        <GrantDescription lead={inForce ? "May" : "Could"} terms={grant} />
        <GrantHistory grant={grant} source={source || undefined} />
      </div>
      <div className="flex gap-2 empty:hidden max-sm:self-end">
        {changeable && me.mayDelegate && grant.holderId === me.id && grant.depth > 0 && (
          <Button onClick={() => setOpen("hand on")}>Hand on…</Button>
        )}
        {changeable && grant.role && (
          <PrivateAccessButton
            holder={grant.holder}
            role={grant.role}
            seesPrivate={grant.maxSensitivity !== "normal"}
          />
        )}
        {changeable && oversees && <Button onClick={() => setOpen("revoke")}>Revoke…</Button>}
      </div>
      {open === "hand on" && <GrantDialog parent={grant} onClose={close} />}
      {open === "revoke" && <RevokeGrantDialog grant={grant} onClose={close} />}
    </li>
  );
}

function RevokeGrantDialog({ grant, onClose }: { grant: GrantView; onClose: () => void }) {
  const act = useFormMutation();
  const { id, holder, role, standing } = grant;
  return (
    <FormDialog
      title={`Revoke ${holder.name}’s ${role ? "role" : "grant"}?`}
      button="Revoke"
      look="danger"
      submit={(typed) => act("revokeGrant", { id, reason: typed.text("reason") }, "Grant revoked")}
      onClose={onClose}
    >
      <Callout>
        <GrantDescription lead={`${holder.name} may`} terms={grant} />
      </Callout>
      <p className="text-muted">
        {standing
          ? "Further requests will wait for a person again."
          : "It ends at once, and so do the claims that rest on it and whatever was handed on from it."}
        {role && " Their other grants stay, and you can give them a role again."}
      </p>
      <TextField label="Why" name="reason" />
    </FormDialog>
  );
}
