import { and, count, desc, inArray, sql } from "drizzle-orm";
import { z } from "zod";
import { deliveries } from "@/db/schema";
import { type DeliveryView, deliveryView, type NudgeItem } from "@/lib/contracts/views/oversight";
import { fail, notFound, refuse } from "@/lib/domain/decision";
import { OVERSIGHT_STREAM } from "@/lib/domain/history/event";
import { nameOfCard } from "../cards/find";
import type { Command, Query, Reading } from "../context";
import { record } from "../history/record";
import { readCursor, toPage } from "../paging";
import { deliveryRows } from "../tables";
import { project } from "../views";
import { keepNudgeFindings, saveDelivery, type StoredDelivery } from "./deliveries";

export const runNudges: Command<"runNudges", NudgeItem[]> = {
  inspect: ({ host }, how) => host.jobs.nudge(how),
  run: (_tx, _input, items) => ({ items }),
};

export const testAdapter: Command<"testAdapter", NudgeItem> = {
  inspect: ({ host }, { id }) => host.jobs.testAdapter(id),
  run: (_tx, _input, item) => item,
};

export const listDeliveries: Query<"listDeliveries"> = (ctx, { state, limit, cursor }) => {
  const wanted = state && inArray(deliveries.state, state);
  const [at, id] = readCursor(cursor, z.tuple([z.string(), z.string()])) ?? ["~", ""];
  const earlier = sql`(${deliveries.at}, ${deliveries.id}) < (${at}, ${id})`;
  const rows = ctx.db
    .select()
    .from(deliveries)
    .where(and(wanted, earlier))
    .orderBy(desc(deliveries.at), desc(deliveries.id))
    .limit(limit + 1)
    .all();
  return toPage(rows, {
    limit,
    total: ctx.db.select({ n: count() }).from(deliveries).where(wanted).get()?.n ?? 0,
    keyOf: (row) => [row.at, row.id],
    view: (row) => viewDelivery(ctx, row),
  });
};

export const decideDelivery: Command<"decideDelivery"> = {
  run(tx, { id, decision }) {
    const delivery = deliveryRows.findBy(tx.db, "id", id) ?? notFound("delivery", id);
    if (delivery.state !== "unknown" && delivery.state !== "abandoned")
      fail(
        refuse(
          "illegal_transition",
          `That nudge is ${delivery.state}, so there is nothing to decide.`,
          "Only one that is unknown or abandoned waits for you.",
        ),
      );
    saveDelivery(tx, delivery.adapter, delivery, () => ({
      state: decision === "resend" ? "held" : "suppressed",
      attempts: 0,
      nextAt: null,
      reason: null,
    }));
    record(tx, OVERSIGHT_STREAM, "delivery.decided", { data: { deliveryId: id, decision } });
    keepNudgeFindings(tx);
    return viewDelivery(tx, deliveryRows.get(tx.db, id));
  },
};

function viewDelivery(ctx: Reading, delivery: StoredDelivery): DeliveryView {
  return project(deliveryView, { ...delivery, task: nameOfCard(ctx, delivery.taskId ?? "") ?? null });
}
