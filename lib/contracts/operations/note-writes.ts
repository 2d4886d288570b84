import * as z from "zod";
import { PUBLIC_NOTE_WRITE_ACTIONS } from "@/lib/domain/notes/edit";
import {
  idOnlyInput,
  dayField,
  nameField,
  pageSchema,
  textField,
  titleField,
  vaultPathField,
  notePathField,
  pagingInput,
} from "../fields";
import { defineOperation, OWNER_ONLY } from "../operation";
import { noteWriteView } from "../views/vault";

export const writeNote = defineOperation("POST", "/note-writes", {
  description:
    "Create a note, add a dated line to its Log, replace its Now, or list its cases in its properties.",
  creates: true,
  roles: ["worker", "operator"],
  input: z.strictObject({
    action: z.enum(PUBLIC_NOTE_WRITE_ACTIONS),
    path: notePathField
      .optional()
      .describe("The note. To create one, give this or a title; the answer has the path that it got."),
    title: titleField.optional(),
    folder: vaultPathField
      .optional()
      .describe("For a title. The drafts folder for a worker, otherwise the inbox."),
    text: textField().optional(),
    properties: z.record(nameField, z.unknown()).optional().describe("For a new note."),
    on: dayField
      .optional()
      .describe(
        "The date of a Log line, today unless given; or the date that a new note's name starts with.",
      ),
  }),
  output: noteWriteView,
});

export const getNoteWrite = defineOperation("GET", "/note-writes/{id}", {
  description: "See what came of one of your writes.",
  roles: ["worker", "operator"],
  input: idOnlyInput,
  output: noteWriteView,
});

export const listNoteWrites = defineOperation("GET", "/note-writes", {
  description: "List everything that Docket has written in the vault, the latest first.",
  roles: OWNER_ONLY,
  input: pagingInput,
  output: pageSchema(noteWriteView),
});

export const undoNoteWrite = defineOperation("POST", "/note-writes/{id}/undo", {
  description: "Put a note back as it was before a write, unless it has been edited since.",
  roles: OWNER_ONLY,
  input: idOnlyInput,
  output: noteWriteView,
});
