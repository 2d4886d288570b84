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
} from "../fields";
import { ALL_NON_OWNER_ROLES, defineOperation } from "../operation";
import { boundedDayField } from "../time-inputs";
import { activeCaseView, agendaItem, briefingView, captureView } from "../views/agenda";
import { cardName, listView, taskView } from "../views/cards";

const readDefaults = { method: "GET", roles: ALL_NON_OWNER_ROLES } as const;
const domain = nameField.optional();

export const readCapture = defineOperation({
  ...readDefaults,
  description:
    "Read a line in plain words into a title and a task's fields, counting from the owner's today. It saves nothing.",
  path: "/capture",
  input: z.strictObject({ text: shortTextField }),
  output: captureView,
});

export const listAgenda = defineOperation({
  ...readDefaults,
  description:
    "List a view. With context or minutes, only the tasks that can be done there and in that time.",
  path: "/agenda/{view}",
  input: z.strictObject({
    view: z.enum(["today", "anytime", "unplanned", "waiting", "someday", "aside", "done", "passed"]),
    domain,
    context: nameField.optional(),
    minutes: z.coerce.number<number>().int().min(1).optional(),
    ...pagingFields,
  }),
  output: pageSchema(agendaItem),
});

export const listActiveCases = defineOperation({
  ...readDefaults,
  description: "List the cases that are under way, each with its next step.",
  path: "/active-cases",
  input: z.strictObject({ domain, ...pagingFields }),
  output: pageSchema(activeCaseView),
});

export const getBriefing = defineOperation({
  ...readDefaults,
  description: "The daily briefing: today, the next three days, and what there is to prepare.",
  path: "/briefing",
  input: z.strictObject({ on: boundedDayField.optional(), domain, limit: pageLimitField }),
  output: briefingView,
});

export const addGiftTask = defineOperation({
  description:
    "Add the to-do of finding a gift for a birthday in the vault. Asking again gives the same one.",
  method: "POST",
  path: "/gift-tasks",
  creates: true,
  roles: ["operator"],
  input: z.strictObject({
    path: notePathField,
    line: z.int().min(0).default(0).describe("In the list of people."),
    domain,
  }),
  output: taskView,
});

export const listLists = defineOperation({
  ...readDefaults,
  description: "List the checklists of open cases and areas, or of one.",
  path: "/lists",
  input: z.strictObject({ caseId: idField.optional(), domain, ...pagingFields }),
  output: pageSchema(listView.extend({ case: cardName })),
});

export const updateLists = defineOperation({
  description:
    "Add lines under a heading in a case or an area; tick, reword or remove lines by id; or clear the ticked ones.",
  method: "PATCH",
  path: "/cases/{id}/lists",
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
