import { z } from "zod";
import { LANES, OPEN_TASK_ACTIONS } from "@/lib/domain/work/case";
import { byId, filled, id, oneOrMore, page, paging, setOf, title } from "../fields";
import { cardFilters, cardInput, expectedVersion } from "../inputs";
import { EVERY_ROLE, operation } from "../operation";
import { caseRow, caseView } from "../views/cards";

export const listCases = operation({
  description: "List cases, by lane and then in the lane's own order.",
  method: "GET",
  path: "/cases",
  roles: EVERY_ROLE,
  input: z.strictObject({ lane: oneOrMore(LANES).optional(), ...cardFilters, ...paging }),
  output: page(caseRow),
});

export const getCase = operation({
  description: "Read one case with its tasks.",
  method: "GET",
  path: "/cases/{id}",
  roles: EVERY_ROLE,
  input: byId,
  output: caseView,
});

export const createCase = operation({
  description: "Open a case, at the top of its lane.",
  method: "POST",
  path: "/cases",
  creates: true,
  roles: ["operator"],
  input: cardInput.extend({ title, lane: z.enum(LANES).optional() }),
  output: caseView,
});

export const updateCase = operation({
  description: "Edit a case or move it. Ending it takes a decision on each open task.",
  method: "PATCH",
  path: "/cases/{id}",
  roles: ["operator"],
  input: cardInput.extend({
    id,
    expectedVersion,
    lane: z.enum(LANES).optional(),
    after: id.nullable().optional().describe("The case that it is to follow in the lane; null for the top."),
    reason: filled().optional(),
    revive: setOf(id).optional().describe("Which of its droppedTasks to reopen, when it leaves dropped."),
    openTasks: z
      .array(
        z.strictObject({ taskId: id, action: z.enum(OPEN_TASK_ACTIONS), caseId: id.nullable().optional() }),
      )
      .optional(),
  }),
  output: caseView,
});
