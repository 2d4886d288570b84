import { eq, max, sql } from "drizzle-orm";
import { type Db, prepared } from "@/db/rows";
import { claims, events, floors } from "@/db/schema";
import type { Marks } from "@/lib/domain/keeping/state";
import { keysOf, pick } from "@/lib/domain/values";

const floor = prepared((db) => db.select().from(floors).where(eq(floors.name, "fence")).prepare());

const sequences = prepared((db) =>
  db.$client.prepare<[], { name: string; seq: number }>("select name, seq from sqlite_sequence"),
);

const lastFence = prepared((db) =>
  db
    .select({ fence: claims.fence })
    .from(claims)
    .where(sql`rowid = (select max(rowid) from ${claims})`)
    .prepare(),
);

const lastPosition = prepared((db) =>
  db
    .select({ position: max(events.position) })
    .from(events)
    .prepare(),
);

export const NO_MARKS: Marks = { cases: 0, tasks: 0, inbox_items: 0, fence: 0 };

/** New fences start above this. */
export function fenceFloor(db: Db): number {
  return floor(db).get()?.value ?? 0;
}

/** Its fence is that of the latest claim, which is quick to find, and need not be the highest. */
export function latestMarks(db: Db): Marks {
  const refs = Object.fromEntries(
    sequences(db)
      .all()
      .map(({ name, seq }) => [name, seq]),
  );
  return {
    ...NO_MARKS,
    ...pick(refs, keysOf(NO_MARKS)),
    fence: Math.max(fenceFloor(db), lastFence(db).get()?.fence ?? 0),
  };
}

export function lastEventOf(db: Db): number {
  return lastPosition(db).get()?.position ?? 0;
}

export function highest(a: Marks, b: Partial<Marks>): Marks {
  return Object.fromEntries(keysOf(a).map((name) => [name, Math.max(a[name], b[name] ?? 0)])) as Marks;
}

/** So that a restored ledger hands out no ref or fence that somebody may still hold. */
export function raiseMarks(db: Db, wanted: Partial<Marks>): void {
  const { fence, ...refs } = highest(latestMarks(db), wanted);
  for (const [name, seq] of Object.entries(refs)) {
    db.run(sql`delete from sqlite_sequence where name = ${name}`);
    db.run(sql`insert into sqlite_sequence values (${name}, ${seq})`);
  }
  if (wanted.fence)
    db.insert(floors)
      .values({ name: "fence", value: fence })
      .onConflictDoUpdate({ target: floors.name, set: { value: fence } })
      .run();
}

export function highestFence(db: Db): number {
  return Math.max(
    fenceFloor(db),
    db
      .select({ fence: max(claims.fence) })
      .from(claims)
      .get()?.fence ?? 0,
  );
}
