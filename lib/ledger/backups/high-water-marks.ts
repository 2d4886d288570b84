import { eq, max } from "drizzle-orm";
import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { cachedSelect, cachedStatement, type Db, deleteRows, ROWID } from "@/db/queries";
import { claims, events, floors } from "@/db/schema";
import type { IdHighWaterMarks } from "@/lib/domain/backups/state";
import { keysOf, pick } from "@/lib/domain/values";

const fenceFloorQuery = cachedSelect(floors, eq(floors.name, "fence"));

/** SQLite's own table of the last number that each table has issued. */
const sequences = sqliteTable("sqlite_sequence", { name: text().notNull(), seq: integer().notNull() });

const sequencesQuery = cachedSelect(sequences);

const lastFenceQuery = cachedStatement((db) =>
  db
    .select({ fence: claims.fence })
    .from(claims)
    .where(eq(ROWID, db.select({ last: max(ROWID) }).from(claims)))
    .prepare(),
);

const lastPositionQuery = cachedStatement((db) =>
  db
    .select({ position: max(events.position) })
    .from(events)
    .prepare(),
);

export const ZERO_HIGH_WATER_MARKS: IdHighWaterMarks = { cases: 0, tasks: 0, inbox_items: 0, fence: 0 };

/** Returns the number above which new claim fences (fencing tokens) start. A restore raises it. */
export function getClaimFenceFloor(db: Db): number {
  return fenceFloorQuery(db).get()?.value ?? 0;
}

/**
 * Returns the highest case, task and inbox numbers issued so far. The fence is that of the latest claim, which is
 * quick to find but may not be the highest.
 */
export function getLedgerHighWaterMarks(db: Db): IdHighWaterMarks {
  const rows = sequencesQuery(db).all();
  const refs = Object.fromEntries(rows.map(({ name, seq }) => [name, seq]));
  return {
    ...ZERO_HIGH_WATER_MARKS,
    ...pick(refs, keysOf(ZERO_HIGH_WATER_MARKS)),
    fence: Math.max(getClaimFenceFloor(db), lastFenceQuery(db).get()?.fence ?? 0),
  };
}

export function lastEventPosition(db: Db): number {
  return lastPositionQuery(db).get()?.position ?? 0;
}

export function maxHighWaterMarks(a: IdHighWaterMarks, b: Partial<IdHighWaterMarks>): IdHighWaterMarks {
  return Object.fromEntries(
    keysOf(a).map((name) => [name, Math.max(a[name], b[name] ?? 0)]),
  ) as IdHighWaterMarks;
}

/** Raises the counters, so that a restored ledger never reissues a ref or fence that is still held. */
export function raiseHighWaterMarks(db: Db, wanted: Partial<IdHighWaterMarks>) {
  const { fence, ...refs } = maxHighWaterMarks(getLedgerHighWaterMarks(db), wanted);
  for (const [name, seq] of Object.entries(refs)) {
    deleteRows(db, sequences, eq(sequences.name, name));
    db.insert(sequences).values({ name, seq }).run();
  }
  if (wanted.fence)
    db.insert(floors)
      .values({ name: "fence", value: fence })
      .onConflictDoUpdate({ target: floors.name, set: { value: fence } })
      .run();
}

export function highestClaimFence(db: Db): number {
  const highest = db.select({ fence: max(claims.fence) }).from(claims);
  return Math.max(getClaimFenceFloor(db), highest.get()?.fence ?? 0);
}
