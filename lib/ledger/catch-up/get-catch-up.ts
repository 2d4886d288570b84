import { chooseCatchUpMode, orderCatchUpGroups } from "@/lib/domain/agenda/catch-up";
import { sum } from "@/lib/domain/values";
import { mergeSections, createAgendaQuery } from "../agenda/section";
import type { QueryHandler } from "../context";
import { participantRows } from "../tables";
import { isVaultIndexIncomplete } from "../vault/find";
import { CATCH_UP_SECTIONS } from "./groups";
import { summariseActivitySince } from "./activity-since";

export const getCatchUp = ((ctx, { on: today = ctx.today, ...asked }) => {
  const scope = createAgendaQuery(ctx, asked);
  const all = orderCatchUpGroups(ctx.settings.catchUpOrder).map((key) => ({
    key,
    sections: CATCH_UP_SECTIONS[key](scope, today),
  }));
  const groups = all
    .map(({ key, sections }) => ({ key, ...mergeSections(sections, asked.limit) }))
    .filter((group) => group.count > 0);
  const sections = all.flatMap((group) => group.sections);
  const counted = (isUrgent: boolean) =>
    sum(sections.map(({ urgent = false, total }) => (urgent === isUrgent ? total : 0)));

  const { lastSeenAt } = participantRows.get(ctx.db, ctx.actor.id);
  const overdue = groups.find(({ key }) => key === "overdue")?.count ?? 0;
  return {
    today,
    mode: chooseCatchUpMode(lastSeenAt, overdue, ctx.now),
    groups,
    needs: { now: counted(true), later: counted(false) },
    partial: isVaultIndexIncomplete(ctx.vault),
    since: lastSeenAt === null ? null : summariseActivitySince(scope, lastSeenAt),
  };
}) satisfies QueryHandler<"getCatchUp">;
