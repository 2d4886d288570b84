import { catchUpMode, groupsInOrder } from "@/lib/domain/agenda/catch-up";
import { joined, scopeOf } from "../agenda/section";
import type { Query } from "../context";
import { participantRows } from "../tables";
import { GROUPS } from "./groups";
import { since } from "./since";

export const getCatchUp = ((ctx, { on: today = ctx.today, ...asked }) => {
  const scope = scopeOf(ctx, asked);
  const all = groupsInOrder(ctx.settings.catchUpOrder).map((key) => ({
    key,
    sections: GROUPS[key](scope, today),
  }));
  const groups = all
    .map(({ key, sections }) => ({ key, ...joined(sections, asked.limit) }))
    .filter((group) => group.count > 0);
  const counted = (urgent: boolean) =>
    joined(
      all.flatMap(({ sections }) => sections).filter((section) => urgent === (section.urgent ?? false)),
      0,
    ).count;

  const { lastSeenAt } = participantRows.get(ctx.db, ctx.actor.id);
  const overdue = groups.find(({ key }) => key === "overdue")?.count ?? 0;
  return {
    today,
    mode: catchUpMode(lastSeenAt, overdue, ctx.now),
    groups,
    needs: { now: counted(true), later: counted(false) },
    partial: ctx.vault !== undefined && !(ctx.vault.isAvailable() && ctx.vault.isIndexed()),
    since: lastSeenAt === null ? null : since(scope, lastSeenAt),
  };
}) satisfies Query<"getCatchUp">;
