import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import { minOnScale } from "@/lib/domain/values";
import type { CommandHandler } from "../context";
import { findAppointment, insertAppointment } from "./change";
import { editOccurrence } from "./edit-occurrence";
import { editWholeAppointment, resolvePlacementFields, resolveScheduleFields } from "./edit-whole";
import { viewAppointment } from "./read";
import { failField } from "../fail";

export const addAppointment: CommandHandler<"addAppointment"> = {
  run(tx, { kind, title, people = [], exported = false, ...asked }) {
    const sensitivity = asked.sensitivity ?? minOnScale(SENSITIVITIES, "private", tx.actor.maxSensitivity);
    const fields = {
      kind,
      title,
      people,
      exported,
      place: asked.place ?? null,
      ...resolvePlacementFields(tx, { ...asked, sensitivity }),
      ...resolveScheduleFields(tx, { kind, exceptions: null }, null, asked),
    };
    return viewAppointment(tx, insertAppointment(tx, { ...fields, state: "planned" }));
  },
};

export const updateAppointment: CommandHandler<"updateAppointment"> = {
  run(tx, { id, occurrence, scope, ...asked }) {
    const before = findAppointment(tx, id);
    if (occurrence)
      return viewAppointment(tx, ...editOccurrence(tx, before, occurrence, scope ?? "this", asked));
    if (scope && scope !== "all")
      failField("occurrence", `The scope "${scope}" needs the occurrence that you mean.`);
    return viewAppointment(tx, editWholeAppointment(tx, before, asked));
  },
  awaitsOutbox: ({ sensitivity, caseId }) => Boolean(sensitivity ?? caseId),
};
