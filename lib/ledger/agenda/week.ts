import { DEFAULT_PAGE_SIZE, INPUT_LIMITS } from "@/lib/contracts/limits";
import type { AgendaItem, WeekView } from "@/lib/contracts/views/agenda";
import { freeMinutesOnDay, sumPlannedMinutes } from "@/lib/domain/agenda/capacity";
import { listDaysInRange, isIsoWeek, weekDateRange, type IsoWeek, toIsoWeek } from "@/lib/domain/agenda/days";
import { APPOINTMENT_KINDS } from "@/lib/domain/agenda/schedule";
import { addDays, type Day } from "@/lib/domain/agenda/time";
import { weekNotePath, renderWeekNote } from "@/lib/domain/agenda/week-note";
import {
  NOTE_MENTION_VISIBILITY,
  maxSensitivityOnAllCards,
  FULL_VISIBILITY,
  type Visibility,
} from "@/lib/domain/grants/visibility";
import { AGENDA_STREAM } from "@/lib/domain/history/event";
import { distinct, sum } from "@/lib/domain/values";
import { listAppointmentOccurrences } from "../appointments/occurrences";
import { findCase, findVisibleCardName } from "../cards/find";
import {
  contextForActor,
  type CommandHandler,
  type QueryHandler,
  type ReadContext,
  type WriteContext,
} from "../context";
import { fail, failField } from "../fail";
import { diffFields, recordEvent } from "../history/record";
import { addBatchStep, runInBatch } from "../intake/batch";
import { queueBatchNoteEdit } from "../intake/notes";
import { weekRows } from "../tables";
import { getCaseIfVisible } from "../visibility";
import { groupByDay, listAgendaItems } from "./days";
import { type AgendaQuery, createAgendaQuery } from "./section";
import { listTimeEntriesBetween } from "./time-entries";

export const getWeek: QueryHandler<"getWeek"> = (ctx, { week: asked, domain, limit }) => {
  const week = resolveWeek(ctx, asked);
  const stored = weekRows.find(ctx.db, week);
  // A snapshot holds everything that the owner could see, so other readers get the week built from current data.
  if (stored?.snapshot && ctx.settings.weekPlans && ctx.actor.role === "owner")
    return stored.snapshot as WeekView;
  return buildWeekView(createAgendaQuery(ctx, { domain, limit }), week);
};

export const planWeek: CommandHandler<"planWeek"> = {
  run(tx, { week: asked, focus, budgets }) {
    const week = resolveWeek(tx, asked);
    if (!tx.settings.weekPlans)
      fail("illegal_transition", "Week plans are turned off.", "The owner can turn them on in Settings.");
    const before = getOrCreateWeekRow(tx, week);
    if (before.frozenAt)
      fail("illegal_transition", `${week} is over, and kept as it was.`, "Plan a later week.");
    const hidden = before.budgets.filter(({ caseId }) => !getCaseIfVisible(tx, caseId));
    const wanted = budgets?.map(({ caseId, minutes }) => ({ caseId: findCase(tx, caseId).id, minutes }));
    if (wanted && distinct(wanted.map(({ caseId }) => caseId)).length < wanted.length)
      failField("budgets", "A case has one budget at most.");

    const change = diffFields(before, { focus, budgets: wanted && [...hidden, ...wanted] });
    if (change) {
      weekRows.update(tx.db, week, change.after);
      recordEvent(tx, AGENDA_STREAM, "week.planned", { data: { week }, ...change });
    }
    return buildWeekView(createAgendaQuery(tx, { limit: DEFAULT_PAGE_SIZE }), week);
  },
};

function buildWeekView(scope: AgendaQuery, week: IsoWeek): WeekView {
  const { ctx } = scope;
  const { from, to } = weekDateRange(week);
  const stored = ctx.settings.weekPlans ? weekRows.find(ctx.db, week) : undefined;
  const budgets = (stored?.budgets ?? []).flatMap((budget) => {
    const card = findVisibleCardName(ctx, budget.caseId);
    return card ? { ...budget, case: card } : [];
  });
  const items = listAgendaItems(scope, from, to, { planning: true });
  // Planned time counts all domains, because the domain filter does not change how many hours there are.
  const inAllDomains = () =>
    scope.focus.domain === undefined
      ? items
      : listAgendaItems(createAgendaQuery(ctx, { limit: 0 }), from, to, { planning: true });
  const timeEntries = ctx.settings.capacity ? listTimeEntriesBetween(ctx, from, to) : [];
  return {
    week,
    from,
    to,
    previous: toIsoWeek(addDays(from, -7)),
    next: toIsoWeek(addDays(from, 7)),
    days: groupByDay(items, from, to, scope.limit),
    focus: (maxSensitivityOnAllCards(ctx.actor.visibility) && stored?.focus) ?? "",
    budgets,
    timeEntries,
    capacity: ctx.settings.capacity
      ? {
          free: freeMinutes(ctx, from, to),
          planned: sumPlannedMinutes(budgets, itemsCountedForCapacity(inAllDomains())),
          tracked: sum(timeEntries.map(({ minutes }) => minutes)),
        }
      : null,
    frozenAt: null,
  };
}

/** Saves a snapshot of a finished week and, if the setting is on, writes it to the vault as a note. */
export function saveWeekSnapshot(tx: WriteContext, week: IsoWeek) {
  if (!tx.settings.weekPlans || getOrCreateWeekRow(tx, week).frozenAt) return;
  const seenBy = (visibility: Visibility) =>
    buildWeekView(
      createAgendaQuery(contextForActor(tx, { ...tx.actor, visibility }), { limit: INPUT_LIMITS.page }),
      week,
    );
  weekRows.update(tx.db, week, {
    frozenAt: tx.now,
    snapshot: { ...seenBy(FULL_VISIBILITY), frozenAt: tx.now },
  });
  recordEvent(tx, AGENDA_STREAM, "week.frozen", { data: { week } });
  if (!tx.settings.weeksToVault || !tx.vault) return;

  const path = weekNotePath(tx.vault.folders(tx.settings.vaultFolders), week);
  runInBatch(tx, { kind: "week", title: `The week ${week}` }, (batch) => {
    const text = renderWeekNote(seenBy(NOTE_MENTION_VISIBILITY.visibility), tx.host.origin());
    const properties = { type: "week", sensitivity: "private" };
    queueBatchNoteEdit(batch, path, { action: "create", text, properties });
    addBatchStep(batch, "Kept the week as a note", undefined, { path });
  });
}

function resolveWeek({ today }: ReadContext, asked: string) {
  return isIsoWeek(asked) ? asked : toIsoWeek(asked === "current" ? today : asked);
}

function getOrCreateWeekRow({ db }: WriteContext, id: IsoWeek) {
  if (!weekRows.find(db, id)) weekRows.insert(db, { id, focus: "", budgets: [] });
  return weekRows.get(db, id);
}

function freeMinutes(ctx: ReadContext, from: Day, to: Day) {
  const { freeHours, timeZone } = ctx.settings;
  const busy = listAppointmentOccurrences(ctx, ctx.actor, from, to, APPOINTMENT_KINDS);
  return sum(listDaysInRange(from, to).map((day) => freeMinutesOnDay(day, freeHours, busy, timeZone)));
}

/**
 * Returns the items that use up the week's time. Chase dates are left out, and a task that is both planned and due in
 * the week counts once.
 */
function itemsCountedForCapacity(items: AgendaItem[]) {
  const isPlanned = new Set(items.filter(({ dated }) => dated === "plannedOn").map(({ id }) => id));
  return items.filter(
    ({ id, dated, projected }) =>
      dated !== "chaseOn" && !(dated === "dueOn" && !projected && isPlanned.has(id)),
  );
}
