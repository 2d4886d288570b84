import { and, count, eq, gt, ne, sql } from "drizzle-orm";
import { claims, messages, submissions, tasks } from "@/db/schema";
import { CATCH_UP_GROUPS, catchUpMode } from "@/lib/domain/agenda/catch-up";
import type { Instant } from "@/lib/domain/agenda/time";
import type { Command, Query } from "../context";
import { participantRows } from "../tables";
import { focusOf, visible } from "../visibility";
import { GROUPS } from "./groups";
import type { Scope } from "./section";

export const getCatchUp: Query<"getCatchUp"> = (ctx, { on: today = ctx.today, domain, limit }) => {
  const scope = { ctx, focus: focusOf(ctx.actor, domain), limit };
  const groups = CATCH_UP_GROUPS.map((key) => {
    const sections = GROUPS[key](scope, today);
    return {
      key,
      count: sections.reduce((sum, { total }) => sum + total, 0),
      items: sections.flatMap(({ items }) => items).slice(0, limit),
    };
  }).filter((group) => group.count > 0);

  const { lastSeenAt } = participantRows.get(ctx.db, ctx.actor.id);
  const overdue = groups.find(({ key }) => key === "overdue")?.count ?? 0;
  return {
    today,
    mode: catchUpMode(lastSeenAt, overdue, ctx.now),
    groups,
    since: lastSeenAt === null ? null : since(scope, lastSeenAt),
  };
};

/** Looking is not history, so this writes no event. */
export const markSeen: Command<"markSeen"> = {
  run({ db, actor, now }) {
    participantRows.update(db, actor.id, { lastSeenAt: now });
    return { seenAt: now };
  },
};

function since({ ctx: { db, actor }, focus }: Scope, at: Instant) {
  const byOthers = (table: typeof claims | typeof submissions) => {
    const [when, by] =
      "holderId" in table ? [table.leasedAt, table.holderId] : [table.createdAt, table.createdBy];
    const wanted = and(
      eq(tasks.id, table.taskId),
      gt(when, at),
      ne(sql`+${by}`, actor.id),
      visible(tasks, focus),
    );
    return db.select({ n: count() }).from(table).crossJoin(tasks).where(wanted).get()?.n ?? 0;
  };
  const filed =
    db
      .select({ n: count() })
      .from(messages)
      .where(and(gt(messages.createdAt, at), visible(messages, focus)))
      .get()?.n ?? 0;
  return { at, runs: byOthers(claims), submissions: byOthers(submissions), filed };
}
