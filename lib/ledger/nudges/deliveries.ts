import { and, desc, eq, gt, inArray, lt, sql } from "drizzle-orm";
import { type Db, prepared, ROWID } from "@/db/rows";
import { deliveries } from "@/db/schema";
import { addSeconds, DAY } from "@/lib/domain/agenda/time";
import { type Detection, OWN_SOURCE } from "@/lib/domain/guardrails/finding";
import { type AdapterName, ADAPTERS } from "@/lib/domain/nudges/adapter";
import type { Delivery, DeliveryState } from "@/lib/domain/nudges/delivery";
import { ADAPTER_NAMES } from "@/lib/domain/nudges/nudge";
import type { Writing } from "../context";
import { keepFindings } from "../guardrails/findings";
import { newId } from "../ids";
import { deliveryRows } from "../tables";

export type StoredDelivery = typeof deliveries.$inferSelect;
/** A test is delivered like a nudge. */
export type Carried = Pick<StoredDelivery, "key" | "kind" | "taskId">;

/** The metrics look back a year. */
const KEPT_SECONDS = 400 * DAY;

const byKey = prepared((db) =>
  db
    .select()
    .from(deliveries)
    .where(
      and(eq(deliveries.adapter, sql.placeholder("adapter")), eq(deliveries.key, sql.placeholder("key"))),
    )
    .prepare(),
);

export function findDelivery(db: Db, adapter: AdapterName, key: string): StoredDelivery | undefined {
  return byKey(db).get({ adapter, key });
}

export function deliveriesIn(db: Db, states: DeliveryState[]): StoredDelivery[] {
  return db.select().from(deliveries).where(inArray(deliveries.state, states)).all();
}

export function saveDelivery(
  tx: Writing,
  adapter: AdapterName,
  { key, kind, taskId }: Carried,
  change: (before: Pick<Delivery, "attempts">) => Partial<Delivery> & Pick<Delivery, "state">,
): void {
  const known = findDelivery(tx.db, adapter, key);
  const patch = { ...change(known ?? { attempts: 0 }), at: tx.now };
  if (known) deliveryRows.update(tx.db, known.id, patch);
  else
    deliveryRows.insert(tx.db, {
      id: newId("nudge", tx.now),
      adapter,
      key,
      kind,
      taskId,
      attempts: 0,
      createdAt: tx.now,
      ...patch,
    });
  tx.trace.pulse = "highly_restricted";
}

/** An adapter has a finding while its last attempt went wrong, and another while a send is in doubt. */
export function keepNudgeFindings(tx: Writing): void {
  const doubtful = deliveriesIn(tx.db, ["unknown"]);
  const detections = ADAPTERS.filter((name) => tx.settings.adapters[name]?.live).flatMap((adapter) => {
    const about = {
      source: OWN_SOURCE,
      subject: adapter,
      title: ADAPTER_NAMES[adapter],
      facts: {},
      cardIds: [],
      restsOn: [],
    };
    const tried = and(
      sql`+${deliveries.adapter} = ${adapter}`,
      gt(deliveries.attempts, 0),
      sql`+${deliveries.state} not in ('sending', 'unknown')`,
    );
    const last = tx.db
      .select()
      .from(deliveries)
      .where(tried)
      .orderBy(desc(deliveries.at), desc(ROWID))
      .limit(1)
      .get();
    const doubt = doubtful.findLast((delivery) => delivery.adapter === adapter);
    return [
      ...(last?.reason ? [{ ...about, rule: "nudge_failed", detail: last.reason } satisfies Detection] : []),
      ...(doubt ? [{ ...about, rule: "nudge_unknown", detail: doubt.reason ?? "" } satisfies Detection] : []),
    ];
  });
  keepFindings(tx, ["nudge_failed", "nudge_unknown"], detections);
}

export function forgetOldDeliveries({ db, now }: Writing): number {
  return db
    .delete(deliveries)
    .where(lt(deliveries.at, addSeconds(now, -KEPT_SECONDS)))
    .run().changes;
}
