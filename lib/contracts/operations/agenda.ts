import { z } from "zod";
import { id, limit, line, listOf, name, page, paging, title, vaultPath } from "../fields";
import { EVERY_ROLE, operation } from "../operation";
import { dayInView } from "../time-inputs";
import { activeCaseView, agendaItem, briefingView, captureView } from "../views/agenda";
import { cardName, listView, taskView } from "../views/cards";

const reads = { method: "GET", roles: EVERY_ROLE } as const;
const domain = name.optional();

export const readCapture = operation({
  ...reads,
  description:
    "Read a line in plain words into a title and a task's fields, counting from the owner's today. It saves nothing.",
  path: "/capture",
  input: z.strictObject({ text: line }),
  output: captureView,
});

export const listAgenda = operation({
  ...reads,
  description:
    "List a view. With context or minutes, only the tasks that can be done there and in that time.",
  path: "/agenda/{view}",
  input: z.strictObject({
    view: z.enum(["today", "anytime", "unplanned", "waiting", "someday", "aside", "done", "passed"]),
    domain,
    context: name.optional(),
    minutes: z.coerce.number<number>().int().min(1).optional(),
    ...paging,
  }),
  output: page(agendaItem),
});

export const listActiveCases = operation({
  ...reads,
  description: "List the cases that are under way, each with its next step.",
  path: "/active-cases",
  input: z.strictObject({ domain, ...paging }),
  output: page(activeCaseView),
});

export const getBriefing = operation({
  ...reads,
  description: "The daily briefing: today, the next three days, and what there is to prepare.",
  path: "/briefing",
  input: z.strictObject({ on: dayInView.optional(), domain, limit }),
  output: briefingView,
});

export const addGiftTask = operation({
  description:
    "Add the to-do of finding a gift for a birthday in the vault. Asking again gives the same one.",
  method: "POST",
  path: "/gift-tasks",
  creates: true,
  roles: ["operator"],
  input: z.strictObject({
    path: vaultPath,
    line: z.int().min(0).default(0).describe("In the list of people."),
    domain,
  }),
  output: taskView,
});

export const listLists = operation({
  ...reads,
  description: "List the checklists of open cases and areas, or of one.",
  path: "/lists",
  input: z.strictObject({ caseId: id.optional(), domain, ...paging }),
  output: page(listView.extend({ case: cardName })),
});

export const updateLists = operation({
  description:
    "Add lines under a heading in a case or an area; tick, reword or remove lines by id; or clear the ticked ones.",
  method: "PATCH",
  path: "/cases/{id}/lists",
  roles: ["operator"],
  input: z.strictObject({
    id,
    heading: title.optional().describe("The list to add to, or to clear. A new heading starts a list."),
    add: listOf(title).default([]),
    lines: listOf(
      z.strictObject({
        id,
        done: z.boolean().optional(),
        text: title.optional(),
        heading: title.optional(),
        removed: z.boolean().optional(),
      }),
    ).default([]),
    clearTicked: z.boolean().default(false),
  }),
  output: z.object({ lists: z.array(listView) }),
});
