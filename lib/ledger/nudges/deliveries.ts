import { and, desc, eq, gt, inArray, isNotNull, isNull, lt, ne, or, sql } from "drizzle-orm";
import { cachedSelect, type Db, deleteRows, ROWID, selectAll } from "@/db/queries";
import { deliveries } from "@/db/schema";
import { addSeconds, DAY_SECONDS } from "@/lib/domain/agenda/time";
import { type DetectedFinding, DOCKET_SOURCE } from "@/lib/domain/guardrails/finding";
import { type NudgeAdapterName, NUDGE_ADAPTERS } from "@/lib/domain/nudges/adapter";
import type { NudgeDelivery, NudgeDeliveryState } from "@/lib/domain/nudges/delivery";
import { NUDGE_ADAPTER_LABELS } from "@/lib/domain/nudges/nudge";
import type { WriteContext } from "../context";
import { syncFindings } from "../guardrails/findings";
import { newId } from "../ids";
import { deliveryRows } from "../tables";

export type NudgeDeliveryRow = typeof deliveries.$inferSelect;
/** The fields that identify what a delivery is for. A test message is delivered in the same way as a nudge. */
export type DeliveryIdentity = Pick<NudgeDeliveryRow, "key" | "kind" | "taskId">;

/** Deliveries are kept for over a year, because the metrics look back that far. */
const DELIVERY_RETENTION_SECONDS = 400 * DAY_SECONDS;

const deliveryByKeyQuery = cachedSelect(
  deliveries,
  and(eq(deliveries.adapter, sql.placeholder("adapter")), eq(deliveries.key, sql.placeholder("key"))),
);

export function findNudgeDelivery(db: Db, adapter: NudgeAdapterName, key: string) {
  return deliveryByKeyQuery(db).get({ adapter, key });
}

export function listDeliveriesByState(db: Db, states: NudgeDeliveryState[]) {
  return selectAll(db, deliveries, inArray(deliveries.state, states));
}

/** Matches deliveries that failed or have an unknown outcome, and that Docket will not retry unless the owner asks. */
export const WHERE_DELIVERY_NEEDS_OWNER = and(
  inArray(deliveries.state, ["unknown", "abandoned"]),
  isNotNull(deliveries.reason),
);

export function saveNudgeDelivery(
  tx: WriteContext,
  adapter: NudgeAdapterName,
  { key, kind, taskId }: DeliveryIdentity,
  change: (before: Pick<NudgeDelivery, "attempts">) => Partial<NudgeDelivery> & Pick<NudgeDelivery, "state">,
) {
  const known = findNudgeDelivery(tx.db, adapter, key);
  const patch = { ...change(known ?? { attempts: 0 }), at: tx.now };
  if (known) deliveryRows.update(tx.db, known.id, patch);
  else {
    const id = newId("nudge", tx.now);
    deliveryRows.insert(tx.db, { id, adapter, key, kind, taskId, attempts: 0, createdAt: tx.now, ...patch });
  }
  tx.trace.transientChange = "highly_restricted";
}

/**
 * Updates the findings about nudge adapters. An adapter has one finding while its last attempt has failed, and another
 * while the outcome of a send is unknown.
 */
export function syncNudgeFindings(tx: WriteContext) {
  const doubtful = selectAll(
    tx.db,
    deliveries,
    and(WHERE_DELIVERY_NEEDS_OWNER, eq(deliveries.state, "unknown")),
  );
  const detections = NUDGE_ADAPTERS.filter((name) => tx.settings.adapters[name]?.live).flatMap((adapter) => {
    const about = {
      source: DOCKET_SOURCE,
      subject: adapter,
      title: NUDGE_ADAPTER_LABELS[adapter],
      facts: {},
      cardIds: [],
      restsOn: [],
    };
    const tried = and(
      eq(deliveries.adapter, adapter),
      gt(deliveries.attempts, 0),
      ne(deliveries.state, "sending"),
      or(ne(deliveries.state, "unknown"), isNull(deliveries.reason)),
    );
    const last = tx.db
      .select()
      .from(deliveries)
      .where(tried)
      .orderBy(desc(deliveries.at), desc(ROWID))
      .limit(1)
      .get();
    const doubt = doubtful.findLast((delivery) => delivery.adapter === adapter);
    const found: DetectedFinding[] = [];
    if (last?.reason) found.push({ ...about, rule: "nudge_failed", detail: last.reason });
    if (doubt) found.push({ ...about, rule: "nudge_unknown", detail: doubt.reason ?? "" });
    return found;
  });
  syncFindings(tx, ["nudge_failed", "nudge_unknown"], detections);
}

export function deleteOldNudgeDeliveries({ db, now }: WriteContext): number {
  return deleteRows(db, deliveries, lt(deliveries.at, addSeconds(now, -DELIVERY_RETENTION_SECONDS)));
}
