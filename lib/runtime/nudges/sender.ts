import { hash } from "node:crypto";
import type { NudgeItem } from "@/lib/contracts/views/guardrails";
import type { NudgeAdapter, NudgeAdapterName, NudgeMessage } from "@/lib/domain/nudges/adapter";
import {
  scheduleDeliveryRetry,
  type NudgeResult,
  UNCONFIRMED_DELIVERY_MESSAGE,
} from "@/lib/domain/nudges/delivery";
import type { Ledger } from "@/lib/ledger/ledger";
import {
  type DeliveryIdentity,
  saveNudgeDelivery,
  type NudgeDeliveryRow,
} from "@/lib/ledger/nudges/deliveries";
import { deliveryRows } from "@/lib/ledger/tables";
import { writeAsSystem } from "@/lib/ledger/write";

/** Creates a sender for one nudge adapter. It records each step in the ledger before it takes the next. */
export function createNudgeSender(ledger: Ledger, name: NudgeAdapterName, adapter: NudgeAdapter) {
  const save = (all: DeliveryIdentity[], change: Parameters<typeof saveNudgeDelivery>[3]) =>
    writeAsSystem(ledger, (tx) => all.forEach((one) => saveNudgeDelivery(tx, name, one, change)));
  const item = (message: NudgeMessage, result: NudgeResult, reason: string | null): NudgeItem => ({
    key: message.key,
    adapter: name,
    result,
    reason,
    payload: adapter.render(message),
  });
  const retry = (attempts: number, afterSeconds?: number) =>
    scheduleDeliveryRetry(attempts, afterSeconds, ledger.clock());
  let problem: Promise<string | undefined> | undefined;
  const verify = () => (problem ??= adapter.verify());

  return {
    item,
    save,
    verify,

    /** Asks the destination whether sends with an unknown outcome arrived, and records the answers. */
    async lookUp(open: NudgeDeliveryRow[]): Promise<void> {
      for (const sentAs of new Set(open.map((delivery) => delivery.sentAs ?? delivery.key))) {
        const all = open.filter((delivery) => (delivery.sentAs ?? delivery.key) === sentAs);
        const reason = all[0]?.reason ?? "Docket stopped while it was sending.";
        const arrived = await adapter.find?.(sentAs, all[0]?.at ?? "");
        if (arrived === undefined) save(all, () => ({ state: "unknown", reason }));
        else if (arrived) save(all, () => ({ state: "sent", reason: null }));
        else save(all, ({ attempts }) => ({ ...retry(attempts), nextAt: null, reason }));
      }
    },

    async send(message: NudgeMessage, all: DeliveryIdentity[]): Promise<NudgeItem> {
      const refused = await verify();
      const carried = { sentAs: message.key, digest: messageDigest(message), nextAt: null, reason: null };
      save(all, ({ attempts }) => ({
        ...carried,
        state: refused ? "failed" : "sending",
        attempts: attempts + 1,
      }));
      const sending: Awaited<ReturnType<NudgeAdapter["send"]>> = refused
        ? { outcome: "failed", reason: refused }
        : await adapter.send(message);
      if (sending.outcome === "sent") {
        save(all, () => ({ state: "sent" }));
        return item(message, "created", null);
      }
      if (sending.outcome === "unconfirmed") {
        save(all, () => ({ state: "unknown" }));
        return item(message, "created", UNCONFIRMED_DELIVERY_MESSAGE);
      }
      const { reason } = sending;
      if (sending.outcome === "failed")
        save(all, ({ attempts }) => ({ ...retry(attempts, sending.retryAfterSeconds), reason }));
      // The message may still be in transit, so look for it only on the next run.
      else save(all, () => ({ state: adapter.find ? "sending" : "unknown", reason }));
      return item(message, "error", reason);
    },

    /**
     * Updates a sent nudge's text at its destination. Returns undefined if the text is unchanged or cannot be updated.
     */
    async reword(message: NudgeMessage, delivery: NudgeDeliveryRow): Promise<NudgeItem | undefined> {
      const digest = messageDigest(message);
      const isOutdated =
        delivery.state === "sent" && delivery.sentAs === message.key && delivery.digest !== digest;
      if (!adapter.update || !isOutdated) return undefined;
      const updated = await adapter.update(message);
      writeAsSystem(ledger, (tx) => deliveryRows.update(tx.db, delivery.id, { digest }));
      return updated ? item(message, "updated", null) : undefined;
    },
  };
}

function messageDigest(message: NudgeMessage): string {
  return hash("sha256", JSON.stringify(message));
}
