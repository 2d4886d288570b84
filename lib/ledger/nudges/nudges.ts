import { and, desc, inArray, sql } from "drizzle-orm";
import * as z from "zod";
import { countRows } from "@/db/queries";
import { deliveries } from "@/db/schema";
import { deliveryView, type NudgeItem } from "@/lib/contracts/views/guardrails";
import { throwNotFound } from "@/lib/domain/decision";
import { GUARDRAILS_STREAM } from "@/lib/domain/history/event";
import { isDeliveryUnconfirmed, UNCONFIRMED_DELIVERY_MESSAGE } from "@/lib/domain/nudges/delivery";
import { findVisibleCardName } from "../cards/find";
import type { CommandHandler, QueryHandler, ReadContext } from "../context";
import { fail } from "../fail";
import { recordEvent } from "../history/record";
import { decodePageCursor, buildCursorPage } from "../paging";
import { deliveryRows } from "../tables";
import { pickViewFields } from "../views";
import {
  syncNudgeFindings,
  saveNudgeDelivery,
  type NudgeDeliveryRow,
  WHERE_DELIVERY_NEEDS_OWNER,
} from "./deliveries";

export const runNudges: CommandHandler<"runNudges", NudgeItem[]> = {
  inspect: ({ host }, how) => host.jobs.nudge(how),
  run: (_tx, _input, items) => ({ items }),
};

export const testAdapter: CommandHandler<"testAdapter", NudgeItem> = {
  inspect: ({ host }, { id }) => host.jobs.testAdapter(id),
  run: (_tx, _input, item) => item,
};

export const listDeliveries: QueryHandler<"listDeliveries"> = (ctx, { state, needs, limit, cursor }) => {
  const wanted = and(state && inArray(deliveries.state, state), needs && WHERE_DELIVERY_NEEDS_OWNER);
  const [at, id] = decodePageCursor(cursor, z.tuple([z.string(), z.string()])) ?? ["~", ""];
  const earlier = sql`(${deliveries.at}, ${deliveries.id}) < (${at}, ${id})`;
  const rows = ctx.db
    .select()
    .from(deliveries)
    .where(and(wanted, earlier))
    .orderBy(desc(deliveries.at), desc(deliveries.id))
    .limit(limit + 1)
    .all();
  return buildCursorPage(rows, {
    limit,
    total: countRows(ctx.db, deliveries, wanted),
    keyOf: (row) => [row.at, row.id],
    view: (row) => viewDelivery(ctx, row),
  });
};

export const decideDelivery: CommandHandler<"decideDelivery"> = {
  run(tx, { id, decision }) {
    const delivery = deliveryRows.find(tx.db, id) ?? throwNotFound("delivery", id);
    if (delivery.state !== "unknown" && delivery.state !== "abandoned")
      fail(
        "illegal_transition",
        `That nudge is ${delivery.state}, so there is nothing to decide.`,
        "Only one that is unknown or abandoned waits for you.",
      );
    saveNudgeDelivery(tx, delivery.adapter, delivery, () => ({
      state: decision === "resend" ? "held" : "suppressed",
      attempts: 0,
      nextAt: null,
      reason: null,
    }));
    recordEvent(tx, GUARDRAILS_STREAM, "delivery.decided", { data: { deliveryId: id, decision } });
    syncNudgeFindings(tx);
    return viewDelivery(tx, deliveryRows.get(tx.db, id));
  },
};

function viewDelivery(ctx: ReadContext, delivery: NudgeDeliveryRow) {
  return pickViewFields(deliveryView, {
    ...delivery,
    reason: isDeliveryUnconfirmed(delivery) ? UNCONFIRMED_DELIVERY_MESSAGE : delivery.reason,
    task: findVisibleCardName(ctx, delivery.taskId) ?? null,
  });
}
