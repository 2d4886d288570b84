import { useState } from "react";
import type { PasskeyView } from "@/lib/contracts/views/auth";
import { usePagedList } from "../data/queries";
import { useSession } from "../data/session";
import { useFormMutation } from "../data/use-api-mutation";
import type { BadgeSpec } from "../labels/labels";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { ConfirmDialog } from "../ui/form-dialog";
import { ListRow, PageSection, PagedRows, Hint } from "../ui/page";
import { TimeAgo } from "../ui/time";
import { AddPasskeyForm } from "./add-passkey";

const PASSKEY_STATE_BADGES: Record<Exclude<PasskeyView["state"], "live">, BadgeSpec> = {
  ending: ["Reported lost", "warn"],
  removed: ["Removed", "plain"],
  lost: ["Lost", "plain"],
};

export function PasskeysSection() {
  const act = useFormMutation();
  const { me } = useSession();
  const passkeys = usePagedList("listPasskeys", {});
  const [reporting, setReporting] = useState(false);
  return (
    <PageSection
      title="Passkeys"
      action={
        me.hasPasskey &&
        !me.passkeysEndAt && (
          <Button look="quiet" onClick={() => setReporting(true)}>
            I have lost my passkey
          </Button>
        )
      }
    >
      <PagedRows
        list={passkeys}
        empty="None yet. Add one, and approving work or giving access takes your fingerprint, face or PIN, which no program has."
      >
        {(passkey) => <PasskeyListItem key={passkey.id} {...passkey} />}
      </PagedRows>
      <AddPasskeyForm />
      {reporting && (
        <ConfirmDialog
          title="Report your passkeys lost?"
          about="They all end a day from now, and you can then add a new one. Until then every page shows a warning, and using one of them calls it off."
          button="Report them lost"
          submit={() => act("startRecovery", {})}
          onClose={() => setReporting(false)}
        />
      )}
    </PageSection>
  );
}

function PasskeyListItem({ id, label, person, state, createdAt, lastUsedAt }: PasskeyView) {
  const act = useFormMutation();
  const { me } = useSession();
  const [removing, setRemoving] = useState(false);
  return (
    <ListRow
      actions={
        (state === "live" || state === "ending") && (
          <Button aria-label={`Remove ${label}`} onClick={() => setRemoving(true)}>
            Remove…
          </Button>
        )
      }
    >
      <p className="flex flex-wrap items-center gap-2">
        <bdi className="font-medium">{label}</bdi>
        {state !== "live" && <Badge of={PASSKEY_STATE_BADGES[state]} />}
      </p>
      <Hint>
        Added {person.id !== me.id && `by ${person.name} `}
        <TimeAgo at={createdAt} /> ·{" "}
        {lastUsedAt ? (
          <>
            last used <TimeAgo at={lastUsedAt} />
          </>
        ) : (
          "not used yet"
        )}
      </Hint>
      {removing && (
        <ConfirmDialog
          title={`Remove ${label}?`}
          about="It stops working for good. Once no passkey is left, being signed in is enough to approve things."
          button="Remove"
          submit={() => act("removePasskey", { id }, "Passkey removed")}
          onClose={() => setRemoving(false)}
        />
      )}
    </ListRow>
  );
}
