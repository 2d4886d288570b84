import type { ParsedOperationInput } from "@/lib/contracts/operations";
import { dropOrphanedExceptions } from "@/lib/domain/agenda/appointment-exceptions";
import {
  type AppointmentSchedule,
  decideAppointmentState,
  decideSchedule,
} from "@/lib/domain/agenda/schedule";
import { unwrapOrThrow } from "@/lib/domain/decision";
import { isSensitivityLowered } from "@/lib/domain/grants/sensitivity";
import { keysOf, keysWithValue, pick } from "@/lib/domain/values";
import { decideDomainAndSensitivity } from "@/lib/domain/work/edit-task";
import { findCase } from "../cards/find";
import type { ReadContext, WriteContext } from "../context";
import { raiseMessagesOfAppointment } from "../intake/raise-sensitivity";
import { requirePasskey } from "../passkeys/require";
import { caseRows } from "../tables";
import { type Appointment, changeAppointment } from "./change";
import { raisePreparationSensitivity, syncPreparationTask } from "./preparation";
import { getAppointmentSchedule } from "./read";
import { lastDayOfAppointment, toSeries } from "./series";

export type AppointmentEdit = Omit<ParsedOperationInput<"updateAppointment">, "id" | "occurrence" | "scope">;

/** The part of an appointment that each field of a request changes. Placement is its case, domain and sensitivity. */
const PART_BY_FIELD = {
  on: "schedule",
  lastOn: "schedule",
  at: "schedule",
  endsAt: "schedule",
  minutes: "schedule",
  repeat: "schedule",
  title: "detail",
  place: "detail",
  people: "detail",
  exported: "detail",
  caseId: "placement",
  domain: "placement",
  sensitivity: "placement",
} as const satisfies Record<Exclude<keyof AppointmentEdit, "state">, string>;
export const SCHEDULE_FIELDS = keysWithValue(PART_BY_FIELD, "schedule");
const DETAIL_FIELDS = keysWithValue(PART_BY_FIELD, "detail");

/** Edits an appointment that does not repeat, or a series with all its occurrences. */
export function editWholeAppointment(
  tx: WriteContext,
  before: Appointment,
  { state, ...asked }: AppointmentEdit,
) {
  const isMoved = keysOf(pick(asked, SCHEDULE_FIELDS)).length > 0;
  const times = isMoved
    ? resolveScheduleFields(tx, before, getAppointmentSchedule(tx, before), asked)
    : undefined;
  const patch = {
    ...pick(asked, DETAIL_FIELDS),
    ...resolvePlacementFields(tx, asked, before),
    ...times,
    state: unwrapOrThrow(
      decideAppointmentState({ ...before, ...times }, { state, isMoved, on: asked.on }, tx.today),
    ),
  };
  if (isSensitivityLowered(before.sensitivity, patch.sensitivity)) requirePasskey(tx);
  const after = changeAppointment(tx, before, patch);
  if (isMoved || state === "cancelled") syncPreparationTask(tx, after, after.state === "cancelled");
  raisePreparationSensitivity(tx, after);
  if (isSensitivityLowered(after.sensitivity, before.sensitivity)) raiseMessagesOfAppointment(tx, after);
  return after;
}

export function resolveScheduleFields(
  ctx: ReadContext,
  { kind, exceptions: all }: Pick<Appointment, "kind" | "exceptions">,
  present: AppointmentSchedule | null,
  asked: AppointmentEdit,
) {
  const schedule = unwrapOrThrow(decideSchedule(kind, present, pick(asked, SCHEDULE_FIELDS), ctx.today));
  const single = schedule.repeat && all && all.filter(({ andLater }) => !andLater);
  const exceptions =
    single && dropOrphanedExceptions(toSeries(ctx, { schedule, event: null, exceptions: single }));
  return { schedule, exceptions, lastOn: lastDayOfAppointment(ctx, { schedule, event: null, exceptions }) };
}

export function resolvePlacementFields(tx: WriteContext, asked: AppointmentEdit, present?: Appointment) {
  const { caseId = present?.caseId ?? null } = asked;
  const parent = asked.caseId ? findCase(tx, asked.caseId) : caseRows.find(tx.db, caseId);
  const place = decideDomainAndSensitivity(present, asked, {
    parent,
    domains: tx.settings.domains,
    actor: tx.actor,
  });
  return { ...unwrapOrThrow(place), caseId: parent?.id ?? null };
}
