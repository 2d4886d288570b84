import * as z from "zod";
import { distinct } from "@/lib/domain/values";
import { LANES, OPEN_TASK_ACTIONS } from "@/lib/domain/work/case";
import {
  idOnlyInput,
  nonEmptyTextField,
  idField,
  enumListField,
  pageSchema,
  pagingFields,
  titleField,
} from "../fields";
import { cardFilterFields, cardInput, expectedVersionField } from "../inputs";
import { EVERY_ROLE, defineOperation } from "../operation";
import { caseRow, caseView } from "../views/cards";

export const listCases = defineOperation("GET", "/cases", {
  description: "List cases, by lane and then in the lane's own order.",
  roles: EVERY_ROLE,
  input: z.strictObject({ lane: enumListField(LANES).optional(), ...cardFilterFields, ...pagingFields }),
  output: pageSchema(caseRow),
});

export const getCase = defineOperation("GET", "/cases/{id}", {
  description: "Read one case with its tasks.",
  roles: EVERY_ROLE,
  input: idOnlyInput,
  output: caseView,
});

export const createCase = defineOperation("POST", "/cases", {
  description: "Open a case, at the top of its lane.",
  creates: true,
  roles: ["operator"],
  input: cardInput.extend({ title: titleField, lane: z.enum(LANES).optional() }),
  output: caseView,
});

export const updateCase = defineOperation("PATCH", "/cases/{id}", {
  description: "Edit a case or move it. Ending it takes a decision on each open task.",
  roles: ["operator"],
  input: cardInput.extend({
    id: idField,
    expectedVersion: expectedVersionField,
    lane: z.enum(LANES).optional(),
    after: idField
      .nullable()
      .optional()
      .describe("The case that it is to follow in the lane; null for the top."),
    reason: nonEmptyTextField().optional(),
    revive: z
      .array(idField)
      .overwrite(distinct)
      .optional()
      .describe("Which of its droppedTasks to reopen, when it leaves dropped."),
    openTasks: z
      .array(
        z.strictObject({
          taskId: idField,
          action: z.enum(OPEN_TASK_ACTIONS),
          caseId: idField.nullable().optional(),
        }),
      )
      .optional(),
  }),
  output: caseView,
});
