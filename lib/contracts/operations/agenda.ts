import * as z from "zod";
import {
  idField,
  pageLimitField,
  shortTextField,
  listField,
  nameField,
  pageSchema,
  pagingFields,
  titleField,
  notePathField,
  domainPagingInput,
} from "../fields";
import { EVERY_ROLE, defineOperation } from "../operation";
import { boundedDayField } from "../time-inputs";
import { activeCaseView, agendaItem, briefingView, captureView } from "../views/agenda";
import { cardName, listView, taskView } from "../views/cards";

const domain = nameField.optional();

export const readCapture = defineOperation("GET", "/capture", {
  description:
    "Read a line in plain words into a title and a task's fields, counting from the owner's today. It saves nothing.",
  roles: EVERY_ROLE,
  input: z.strictObject({ text: shortTextField }),
  output: captureView,
});

export const listAgenda = defineOperation("GET", "/agenda/{view}", {
  description:
    "List a view. With context or minutes, only the tasks that can be done there and in that time.",
  roles: EVERY_ROLE,
  input: z.strictObject({
    view: z.enum(["today", "anytime", "unplanned", "waiting", "someday", "aside", "done", "passed", "timed"]),
    domain,
    context: nameField.optional(),
    minutes: z.coerce.number<number>().int().min(1).optional(),
    ...pagingFields,
  }),
  output: pageSchema(agendaItem),
});

export const listActiveCases = defineOperation("GET", "/active-cases", {
  description: "List the cases that are under way, each with its next step.",
  roles: EVERY_ROLE,
  input: domainPagingInput,
  output: pageSchema(activeCaseView),
});

export const getBriefing = defineOperation("GET", "/briefing", {
  description: "The daily briefing: today, the next three days, and what there is to prepare.",
  roles: EVERY_ROLE,
  input: z.strictObject({ on: boundedDayField.optional(), domain, limit: pageLimitField }),
  output: briefingView,
});

export const addGiftTask = defineOperation("POST", "/gift-tasks", {
  description:
    "Add the to-do of finding a gift for a birthday in the vault. Asking again gives the same one.",
  creates: true,
  roles: ["operator"],
  input: z.strictObject({
    path: notePathField,
    line: z.int().min(0).default(0).describe("In the list of people."),
    domain,
  }),
  output: taskView,
});

export const listLists = defineOperation("GET", "/lists", {
  description: "List the checklists of open cases and areas, or of one.",
  roles: EVERY_ROLE,
  input: z.strictObject({ caseId: idField.optional(), domain, ...pagingFields }),
  output: pageSchema(listView.extend({ case: cardName })),
});

export const updateLists = defineOperation("PATCH", "/cases/{id}/lists", {
  description:
    "Add lines under a heading in a case or an area; tick, reword or remove lines by id; or clear the ticked ones.",
  roles: ["operator"],
  input: z.strictObject({
    id: idField,
    heading: titleField.optional().describe("The list to add to, or to clear. A new heading starts a list."),
    add: listField(titleField).default([]),
    lines: listField(
      z.strictObject({
        id: idField,
        done: z.boolean().optional(),
        text: titleField.optional(),
        heading: titleField.optional(),
        removed: z.boolean().optional(),
      }),
    ).default([]),
    clearTicked: z.boolean().default(false),
  }),
  output: z.object({ lists: z.array(listView) }),
});
