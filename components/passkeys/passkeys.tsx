import { useState } from "react";
import type { PasskeyView } from "@/lib/contracts/views/authority";
import { useAct } from "../data/act";
import { useDesk } from "../data/desk";
import { useList } from "../data/queries";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { ConfirmDialog } from "../ui/confirm";
import { ListEnd, Row, Rows, Section } from "../ui/page";
import { Ago } from "../ui/time";
import type { Toned } from "../words/labels";
import { AddPasskey } from "./add-passkey";

const STATE: Record<Exclude<PasskeyView["state"], "live">, Toned> = {
  ending: ["Reported lost", "warn"],
  removed: ["Removed", "plain"],
  lost: ["Lost", "plain"],
};

export function Passkeys() {
  const act = useAct();
  const { me } = useDesk();
  const passkeys = useList("listPasskeys", {});
  const [reporting, setReporting] = useState(false);
  return (
    <Section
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
      <Rows>
        {passkeys.items.map((passkey) => (
          <Passkey key={passkey.id} passkey={passkey} />
        ))}
      </Rows>
      <ListEnd
        list={passkeys}
        empty="None yet. Add one, and approving work or giving access takes your fingerprint, face or PIN, which no program has."
      />
      <AddPasskey />
      {reporting && (
        <ConfirmDialog
          title="Report your passkeys lost?"
          about="They all end a day from now, and you can then add a new one. Until then every page shows a warning, and using one of them calls it off."
          verb="Report them lost"
          confirm={() => act("startRecovery", {}, { quiet: true })}
          onClose={() => setReporting(false)}
        />
      )}
    </Section>
  );
}

function Passkey({ passkey: { id, label, person, state, createdAt, lastUsedAt } }: { passkey: PasskeyView }) {
  const act = useAct();
  const { me } = useDesk();
  const [removing, setRemoving] = useState(false);
  return (
    <Row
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
        {state !== "live" && <Badge of={STATE[state]} />}
      </p>
      <p className="text-xs text-muted">
        Added {person.id !== me.id && `by ${person.name} `}
        <Ago at={createdAt} /> ·{" "}
        {lastUsedAt ? (
          <>
            last used <Ago at={lastUsedAt} />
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
    </Row>
  );
}
