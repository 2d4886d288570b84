import * as z from "zod";
import { idField, pageSchema, pagingFields } from "../fields";
import { defineOperation, EVERY_ROLE } from "../operation";
import { suggestionView } from "../views/suggestions";

export const listSuggestions = defineOperation("GET", "/suggestions", {
  description:
    "List the steps that wait for a person because they rest on somebody else's words, oldest first.",
  roles: EVERY_ROLE,
  input: z.strictObject({
    card: idField.optional().describe("Only those about this task or case."),
    ...pagingFields,
  }),
  output: pageSchema(suggestionView),
});
