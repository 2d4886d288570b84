import * as z from "zod";
import { idOnlyInput, idField, pageSchema, pagingFields } from "../fields";
import { EVERY_ROLE, defineOperation } from "../operation";
import { eventView } from "../views/history";
import { noteWriteView } from "../views/vault";

export const listEvents = defineOperation("GET", "/events", {
  description: "Read the history of one stream or of everything, oldest first unless order=recent.",
  roles: EVERY_ROLE,
  input: z.strictObject({
    stream: idField.optional(),
    after: pagingFields.cursor,
    order: z.enum(["created", "recent"]).default("created"),
    ...pagingFields,
  }),
  output: pageSchema(eventView),
});

export const undoChange = defineOperation("POST", "/changes/{id}/undo", {
  description: "Reverse an edit or a move, named by its events' correlationId.",
  roles: ["operator"],
  notByKey: true,
  input: idOnlyInput,
  output: z.object({ streams: z.array(z.string()), noteWrites: z.array(noteWriteView) }),
});
