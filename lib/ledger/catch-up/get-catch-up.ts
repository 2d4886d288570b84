import { chooseCatchUpMode, orderCatchUpGroups } from "@/lib/domain/agenda/catch-up";
import { mergeAgendaSections, createAgendaQuery } from "../agenda/section";
import type { QueryHandler } from "../context";
import { participantRows } from "../tables";
import { CATCH_UP_GROUP_BUILDERS } from "./groups";
import { summariseActivitySince } from "./activity-since";

export const getCatchUp = ((ctx, { on: today = ctx.today, ...asked }) => {
  const scope = createAgendaQuery(ctx, asked);
  const all = orderCatchUpGroups(ctx.settings.catchUpOrder).map((key) => ({
    key,
    sections: CATCH_UP_GROUP_BUILDERS[key](scope, today),
  }));
  const groups = all
    .map(({ key, sections }) => ({ key, ...mergeAgendaSections(sections, asked.limit) }))
    .filter((group) => group.count > 0);
  const counted = (urgent: boolean) =>
    mergeAgendaSections(
      all.flatMap(({ sections }) => sections).filter((section) => urgent === (section.urgent ?? false)),
      0,
    ).count;

  const { lastSeenAt } = participantRows.get(ctx.db, ctx.actor.id);
  const overdue = groups.find(({ key }) => key === "overdue")?.count ?? 0;
  return {
    today,
    mode: chooseCatchUpMode(lastSeenAt, overdue, ctx.now),
    groups,
    needs: { now: counted(true), later: counted(false) },
    partial: ctx.vault !== undefined && !(ctx.vault.isAvailable() && ctx.vault.isIndexed()),
    since: lastSeenAt === null ? null : summariseActivitySince(scope, lastSeenAt),
  };
}) satisfies QueryHandler<"getCatchUp">;
