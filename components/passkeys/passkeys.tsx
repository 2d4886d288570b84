import { useState } from "react";
import type { PasskeyView } from "@/lib/contracts/views/auth";
import { useApiMutation } from "../data/use-api-mutation";
import { useSession } from "../data/session";
import { usePagedList } from "../data/queries";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { ConfirmDialog } from "../ui/confirm";
import { PagedListFooter, ListRow, RowList, PageSection } from "../ui/page";
import { TimeAgo } from "../ui/time";
import type { BadgeSpec } from "../labels/labels";
import { AddPasskeyForm } from "./add-passkey";

const PASSKEY_STATE_BADGES: Record<Exclude<PasskeyView["state"], "live">, BadgeSpec> = {
  ending: ["Reported lost", "warn"],
  removed: ["Removed", "plain"],
  lost: ["Lost", "plain"],
};

export function PasskeysSection() {
  const act = useApiMutation();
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
      <RowList>
        {passkeys.items.map((passkey) => (
          <PasskeyListItem key={passkey.id} passkey={passkey} />
        ))}
      </RowList>
      <PagedListFooter
        list={passkeys}
        empty="None yet. Add one, and approving work or giving access takes your fingerprint, face or PIN, which no program has."
      />
      <AddPasskeyForm />
      {reporting && (
        <ConfirmDialog
          title="Report your passkeys lost?"
          about="They all end a day from now, and you can then add a new one. Until then every page shows a warning, and using one of them calls it off."
          verb="Report them lost"
          confirm={() => act("startRecovery", {}, { quiet: true })}
          onClose={() => setReporting(false)}
        />
      )}
    </PageSection>
  );
}

function PasskeyListItem({
  passkey: { id, label, person, state, createdAt, lastUsedAt },
}: {
  passkey: PasskeyView;
}) {
  const act = useApiMutation();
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
      <p className="text-xs text-muted">
        Added {person.id !== me.id && `by ${person.name} `}
        <TimeAgo at={createdAt} /> ·{" "}
        {lastUsedAt ? (
          <>
            last used <TimeAgo at={lastUsedAt} />
          </>
        ) : (
          "not used yet"
        )}
      </p>
      {removing && (
        <ConfirmDialog
          title={`Remove ${label}?`}
          about="It stops working for good. Once no passkey is left, being signed in is enough to approve things."
          verb="Remove"
          confirm={() => act("removePasskey", { id }, { quiet: true, done: "Passkey removed" })}
          onClose={() => setRemoving(false)}
        />
      )}
    </ListRow>
  );
}
