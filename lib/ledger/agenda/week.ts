import { DEFAULT_PAGE, LIMITS } from "@/lib/contracts/limits";
import type { AgendaItem, WeekView } from "@/lib/contracts/views/agenda";
import { freeMinutesOn, plannedMinutes } from "@/lib/domain/agenda/capacity";
import { daysFrom, isWeek, spanOfWeek, type Week, weekOf } from "@/lib/domain/agenda/days";
import { APPOINTMENT_KINDS } from "@/lib/domain/agenda/schedule";
import { addDays, type Day } from "@/lib/domain/agenda/time";
import { weekNotePath, weekNoteText } from "@/lib/domain/agenda/week-note";
import { IN_NOTES, seenEverywhere, SEES_ALL, type Sight } from "@/lib/domain/authority/sight";
import { fail, refuse, refuseField } from "@/lib/domain/decision";
import { AGENDA_STREAM } from "@/lib/domain/history/event";
import { changesTo, distinct, keysOf, pick, sum } from "@/lib/domain/values";
import { occurrencesIn } from "../appointments/occurrences";
import { findCase, nameOfCard } from "../cards/find";
import { actingAs, type Command, type Query, type Reading, type Writing } from "../context";
import { record } from "../history/record";
import { did, inBatch } from "../intake/batch";
import { queueEdit } from "../intake/notes";
import { weekRows } from "../tables";
import { focusOf, visibleCase } from "../visibility";
import { byDay, itemsBetween } from "./days";
import { type Scope, scopeOf } from "./section";
import { timeEntriesBetween } from "./time-entries";

export const getWeek: Query<"getWeek"> = (ctx, { week: asked, domain, limit }) => {
  const week = weekNamed(ctx, asked);
  const stored = weekRows.findBy(ctx.db, "id", week);
  // A snapshot holds all that the owner saw, so anybody else is given the week as it is now.
  if (stored?.snapshot && ctx.settings.weekPlans && ctx.actor.role === "owner")
    return stored.snapshot as WeekView;
  return liveWeek(scopeOf(ctx, { domain, limit }), week);
};

export const planWeek: Command<"planWeek"> = {
  run(tx, { week: asked, focus, budgets }) {
    const week = weekNamed(tx, asked);
    if (!tx.settings.weekPlans)
      fail(
        refuse("illegal_transition", "Week plans are turned off.", "The owner can turn them on in Settings."),
      );
    const before = storedWeek(tx, week);
    if (before.frozenAt)
      fail(refuse("illegal_transition", `${week} is over, and kept as it was.`, "Plan a later week."));
    const hidden = before.budgets.filter(({ caseId }) => !visibleCase(tx, caseId));
    const wanted = budgets?.map(({ caseId, minutes }) => ({ caseId: findCase(tx, caseId).id, minutes }));
    if (wanted && distinct(wanted.map(({ caseId }) => caseId)).length < wanted.length)
      fail(refuseField("budgets", "A case has one budget at most."));

    const after = changesTo(before, { focus, budgets: wanted && [...hidden, ...wanted] });
    if (keysOf(after).length > 0) {
      weekRows.update(tx.db, week, after);
      record(tx, AGENDA_STREAM, "week.planned", {
        data: { week },
        before: pick(before, keysOf(after)),
        after,
      });
    }
    return liveWeek(scopeOf(tx, { limit: DEFAULT_PAGE }), week);
  },
};

function liveWeek(scope: Scope, week: Week): WeekView {
  const { ctx } = scope;
  const { from, to } = spanOfWeek(week);
  const stored = ctx.settings.weekPlans ? weekRows.findBy(ctx.db, "id", week) : undefined;
  const budgets = (stored?.budgets ?? []).flatMap((budget) => {
    const card = nameOfCard(ctx, budget.caseId);
    return card ? { ...budget, case: card } : [];
  });
  const items = itemsBetween(scope, from, to, { planning: true });
  const timeEntries = ctx.settings.capacity ? timeEntriesBetween(ctx, from, to) : [];
  return {
    week,
    from,
    to,
    previous: weekOf(addDays(from, -7)),
    next: weekOf(addDays(from, 7)),
    days: byDay(items, from, to, scope.limit),
    focus: (seenEverywhere(ctx.actor.sight) && stored?.focus) ?? "",
    budgets,
    timeEntries,
    capacity: ctx.settings.capacity
      ? {
          free: freeMinutes(ctx, from, to),
          // The hours are the same ones whatever the filter shows.
          planned: plannedMinutes(
            budgets,
            toBeWorkedOn(
              scope.focus.domain === undefined
                ? items
                : itemsBetween({ ...scope, focus: focusOf(ctx.actor) }, from, to, { planning: true }),
            ),
          ),
          tracked: sum(timeEntries.map(({ minutes }) => minutes)),
        }
      : null,
    frozenAt: null,
  };
}

/** Keeps the week as the owner left it. */
export function freezeWeek(tx: Writing, week: Week): void {
  if (!tx.settings.weekPlans || storedWeek(tx, week).frozenAt) return;
  const seenBy = (sight: Sight) =>
    liveWeek(scopeOf(actingAs(tx, { ...tx.actor, sight }), { limit: LIMITS.page }), week);
  weekRows.update(tx.db, week, { frozenAt: tx.now, snapshot: { ...seenBy(SEES_ALL), frozenAt: tx.now } });
  record(tx, AGENDA_STREAM, "week.frozen", { data: { week } });
  if (!tx.settings.weeksToVault || !tx.vault) return;

  const path = weekNotePath(tx.vault.folders(tx.settings.vaultFolders), week);
  inBatch(tx, { kind: "week", title: `The week ${week}` }, (batch) => {
    const text = weekNoteText(seenBy(IN_NOTES.sight), tx.host.origin());
    queueEdit(batch, path, { action: "create", text, properties: { type: "week", sensitivity: "private" } });
    did(batch, "Kept the week as a note", undefined, { path });
  });
}

function weekNamed({ today }: Reading, asked: string): Week {
  return isWeek(asked) ? asked : weekOf(asked === "current" ? today : asked);
}

function storedWeek({ db }: Writing, id: Week) {
  if (!weekRows.findBy(db, "id", id)) weekRows.insert(db, { id, focus: "", budgets: [] });
  return weekRows.get(db, id);
}

function freeMinutes(ctx: Reading, from: Day, to: Day): number {
  const { freeHours, timeZone } = ctx.settings;
  const busy = occurrencesIn(ctx, focusOf(ctx.actor), from, to, APPOINTMENT_KINDS).map(
    ({ appointment, ...times }) => ({
      ...times,
      minutes: appointment.schedule?.minutes ?? null,
    }),
  );
  return sum(daysFrom(from, to).map((day) => freeMinutesOn(day, freeHours, busy, timeZone)));
}

/** A task that is both planned and due in the week takes its time once. */
function toBeWorkedOn(items: AgendaItem[]): AgendaItem[] {
  const isPlanned = new Set(items.filter(({ dated }) => dated === "plannedOn").map(({ id }) => id));
  return items.filter(
    ({ id, dated, projected }) =>
      dated !== "chaseOn" && !(dated === "dueOn" && !projected && isPlanned.has(id)),
  );
}
