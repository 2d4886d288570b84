import { hash } from "node:crypto";
import type { NudgeItem } from "@/lib/contracts/views/oversight";
import type { Adapter, AdapterName, Notice, Sending } from "@/lib/domain/nudges/adapter";
import { afterFailure, type NudgeResult } from "@/lib/domain/nudges/delivery";
import type { Ledger } from "@/lib/ledger/ledger";
import { asDocket } from "@/lib/ledger/write";
import { type Carried, saveDelivery, type StoredDelivery } from "@/lib/ledger/nudges/deliveries";
import { deliveryRows } from "@/lib/ledger/tables";

/** Carries notices to one adapter, and records each step before it takes the next. */
export function courierFor(ledger: Ledger, name: AdapterName, adapter: Adapter) {
  const save = (all: Carried[], change: Parameters<typeof saveDelivery>[3]) =>
    asDocket(ledger, (tx) => all.forEach((one) => saveDelivery(tx, name, one, change)));
  const item = (notice: Notice, result: NudgeResult, reason: string | null): NudgeItem => ({
    key: notice.key,
    adapter: name,
    result,
    reason,
    payload: adapter.render(notice),
  });
  const failed = (all: Carried[], reason: string, retryAfterSeconds?: number) =>
    save(all, ({ attempts }) => ({ ...afterFailure(attempts, retryAfterSeconds, ledger.clock()), reason }));
  let problem: Promise<string | undefined> | undefined;
  const verify = () => (problem ??= adapter.verify());

  return {
    item,
    save,
    verify,

    /** Settles the sends whose outcome was never learnt. */
    async lookUp(open: StoredDelivery[]): Promise<void> {
      for (const sentAs of new Set(open.map((delivery) => delivery.sentAs ?? delivery.key))) {
        const all = open.filter((delivery) => (delivery.sentAs ?? delivery.key) === sentAs);
        const reason = all[0]?.reason ?? "Docket stopped while it was sending.";
        const arrived = await adapter.find?.(sentAs, all[0]?.at ?? "");
        if (arrived === undefined) save(all, () => ({ state: "unknown", reason }));
        else if (arrived) save(all, () => ({ state: "sent", reason: null }));
        else
          save(all, ({ attempts }) => ({
            ...afterFailure(attempts, undefined, ledger.clock()),
            nextAt: null,
            reason,
          }));
      }
    },

    async send(notice: Notice, all: Carried[]): Promise<NudgeItem> {
      const refused = await verify();
      const carried = { sentAs: notice.key, digest: digestOf(notice), nextAt: null, reason: null };
      save(all, ({ attempts }) => ({
        ...carried,
        state: refused ? "failed" : "sending",
        attempts: attempts + 1,
      }));
      const sending: Sending = refused ? { outcome: "failed", reason: refused } : await adapter.send(notice);
      if (sending.outcome === "sent") {
        save(all, () => ({ state: "sent" }));
        return item(notice, "created", null);
      }
      const { reason } = sending;
      if (sending.outcome === "failed") failed(all, reason, sending.retryAfterSeconds);
      // It may still be on its way, so it is looked for only on the next run.
      else save(all, () => ({ state: adapter.find ? "sending" : "unknown", reason }));
      return item(notice, "error", reason);
    },

    /** Nothing if its words are the same, or the destination cannot change them. */
    async reword(notice: Notice, delivery: StoredDelivery): Promise<NudgeItem | undefined> {
      const digest = digestOf(notice);
      if (
        !adapter.update ||
        delivery.state !== "sent" ||
        delivery.sentAs !== notice.key ||
        delivery.digest === digest
      )
        return undefined;
      const updated = await adapter.update(notice);
      asDocket(ledger, (tx) => deliveryRows.update(tx.db, delivery.id, { digest }));
      return updated ? item(notice, "updated", null) : undefined;
    },
  };
}

export type Courier = ReturnType<typeof courierFor>;

function digestOf(notice: Notice): string {
  return hash("sha256", JSON.stringify(notice));
}
