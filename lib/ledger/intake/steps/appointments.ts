import { decideSchedule } from "@/lib/domain/agenda/schedule";
import { unwrapOrThrow } from "@/lib/domain/decision";
import type { IntakeItem } from "@/lib/domain/intake/item";
import { describeDay, readRepeat } from "@/lib/domain/intake/step-dates";
import type { StepOf } from "@/lib/domain/intake/steps";
import { keysOf, pick } from "@/lib/domain/values";
import { type Appointment, findAppointment, insertAppointment } from "../../appointments/change";
import { editOccurrence } from "../../appointments/edit-occurrence";
import {
  type AppointmentEdit,
  editWholeAppointment,
  resolvePlacementFields,
  resolveScheduleFields,
} from "../../appointments/edit-whole";
import { getAppointmentSchedule } from "../../appointments/read";
import { isRecurring, requireOccurrence } from "../../appointments/series";
import type { ReadContext } from "../../context";
import { failField } from "../../fail";
import {
  fieldsFromItem,
  type Filing,
  findStepCase,
  mayShowMessage,
  recordStep,
  type StepHandlers,
  touchCase,
  whenSaid,
} from "./filing";
import { findPerson, toShortName } from "./people";

type ChangeStep = StepOf<"move_appointment" | "cancel_appointment">;

const TIME_FIELDS = ["on", "at", "minutes", "lastOn"] as const;

export const APPOINTMENT_STEPS: StepHandlers<"add_appointment" | "move_appointment" | "cancel_appointment"> =
  {
    add_appointment: {
      check(ctx, step, item) {
        if (item.event) failField("plan.steps", "A calendar event becomes an appointment without a step.");
        scheduleOfStep(ctx, step, item);
      },
      apply(filing, step) {
        const { batch, item, entities, message } = filing;
        const parent = step.case === undefined ? undefined : findStepCase(filing, step.case);
        const { domain, sensitivity } = fieldsFromItem(filing, step, parent);
        const times = scheduleOfStep(batch, step, item);
        insertAppointment(batch, {
          kind: "appointment",
          state: "planned",
          exported: false,
          title: step.title,
          place: step.place ?? null,
          people: (step.people ?? []).flatMap(
            (one) => toShortName(findPerson(batch, entities, one)?.name ?? one) ?? [],
          ),
          messageId: message.id,
          ...resolvePlacementFields(batch, { caseId: parent?.id, domain, sensitivity }),
          ...times,
        });
        touchCase(filing, parent?.id, step);
        const when = describeDay(times.schedule.on, batch.today, step.at);
        recordStep(filing, step, `Added the appointment “${step.title}” on ${when}`);
      },
    },
    move_appointment: {
      check(ctx, step) {
        const present = checkOccurrence(ctx, step);
        const times = pick(step, TIME_FIELDS);
        if (keysOf(times).length === 0 && !step.place)
          failField("plan.steps", "Give its new day, time or place.");
        if (!isRecurring(present))
          unwrapOrThrow(decideSchedule(present.kind, getAppointmentSchedule(ctx, present), times, ctx.today));
        else if (step.lastOn) failField("plan.steps", "One occurrence of a series has no lastOn.");
      },
      apply(filing, step) {
        const { batch, message } = filing;
        const before = findAppointment(batch, step.appointment);
        const place = mayShowMessage(before, message) ? step.place : undefined;
        editAppointment(filing, before, step, { ...pick(step, TIME_FIELDS), ...(place && { place }) });
        const when = step.on ? describeDay(step.on, batch.today, step.at) : step.at;
        const to = [when, place].filter(Boolean).join(", at ");
        recordStep(filing, step, to ? `Moved “${before.title}” to ${to}` : `Updated “${before.title}”`);
      },
    },
    cancel_appointment: {
      check: (ctx, step) => void checkOccurrence(ctx, step),
      apply(filing, step) {
        const before = findAppointment(filing.batch, step.appointment);
        editAppointment(filing, before, step, { state: "cancelled" });
        const day = isRecurring(before) && step.occurrence;
        const when = day ? ` on ${describeDay(day, filing.batch.today)}` : "";
        recordStep(filing, step, `Cancelled the appointment “${before.title}”${when}`);
      },
    },
  };

function scheduleOfStep(ctx: ReadContext, step: StepOf<"add_appointment">, item: IntakeItem) {
  const read =
    step.repeat && unwrapOrThrow(readRepeat(step.repeat, { ...whenSaid(ctx, item), today: step.on }));
  const { from: _from, missed: _missed, ...pattern } = read ? read.repeat : { from: null, missed: null };
  const asked = { ...pick(step, TIME_FIELDS), ...("unit" in pattern && { repeat: pattern }) };
  return resolveScheduleFields(ctx, { kind: "appointment", exceptions: null }, null, asked);
}

/** A step changes one occurrence of a series, never the whole of it. */
function checkOccurrence(ctx: ReadContext, { appointment, occurrence }: ChangeStep): Appointment {
  const present = findAppointment(ctx, appointment);
  if (!isRecurring(present)) return present;
  if (!occurrence)
    failField("plan.steps", `“${present.title}” repeats. Give the day of the occurrence that is meant.`);
  if (requireOccurrence(ctx, present, occurrence).change.cancelled)
    failField("plan.steps", `The occurrence of ${occurrence} is cancelled already.`);
  return present;
}

function editAppointment(filing: Filing, before: Appointment, step: ChangeStep, edit: AppointmentEdit): void {
  if (isRecurring(before) && step.occurrence)
    editOccurrence(filing.batch, before, step.occurrence, "this", edit);
  else editWholeAppointment(filing.batch, before, edit);
  touchCase(filing, before.caseId, step);
}
