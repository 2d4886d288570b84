import * as z from "zod";
import { idOnlyInput, idField, pageSchema, pagingFields } from "../fields";
import { ALL_NON_OWNER_ROLES, defineOperation } from "../operation";
import { eventView } from "../views/history";
import { noteWriteView } from "../views/vault";

export const listEvents = defineOperation({
  description: "Read the history of one stream or of everything, oldest first unless order=recent.",
  method: "GET",
  path: "/events",
  roles: ALL_NON_OWNER_ROLES,
  input: z.strictObject({
    stream: idField.optional(),
    after: pagingFields.cursor,
    order: z.enum(["created", "recent"]).default("created"),
    ...pagingFields,
  }),
  output: pageSchema(eventView),
});

export const undoChange = defineOperation({
  description: "Reverse an edit or a move, named by its events' correlationId.",
  method: "POST",
  path: "/changes/{id}/undo",
  roles: ["operator"],
  notByKey: true,
  input: idOnlyInput,
  output: z.object({ streams: z.array(z.string()), noteWrites: z.array(noteWriteView) }),
});
