import { z } from "zod";
import { IDEA_STAGES, INBOX_STAGES } from "@/lib/domain/routing/message";
import { id, name, oneOrMore, page, paging, title, vaultPath } from "../fields";
import { cardInput, expectedVersion } from "../inputs";
import { EVERY_ROLE, operation } from "../operation";
import { inboxItemView } from "../views/intake";

const ideaFields = cardInput.omit({ priority: true, dueOn: true });

export const listInbox = operation({
  description: "List what is unfiled, oldest first; or, by stage, ideas and what was archived.",
  method: "GET",
  path: "/inbox",
  roles: EVERY_ROLE,
  input: z.strictObject({ stage: oneOrMore(INBOX_STAGES).optional(), domain: name.optional(), ...paging }),
  output: page(inboxItemView),
});

export const addIdea = operation({
  description: "Keep an idea. It never becomes work by itself.",
  method: "POST",
  path: "/ideas",
  creates: true,
  roles: ["operator"],
  input: ideaFields.extend({ title }),
  output: inboxItemView,
});

export const updateInboxItem = operation({
  description: "Edit an inbox item or an idea, or change its stage.",
  method: "PATCH",
  path: "/inbox/{id}",
  roles: ["operator"],
  input: ideaFields.extend({ id, expectedVersion, stage: z.enum([...IDEA_STAGES, "archived"]).optional() }),
  output: inboxItemView,
});

export const fileInboxItem = operation({
  description:
    "Turn an inbox item or an idea into a to-do, a case, an idea or a note; archive it; or answer its question.",
  method: "POST",
  path: "/inbox/{id}/filing",
  roles: ["operator"],
  input: z.strictObject({
    id,
    as: z.enum(["task", "case", "idea", "note", "archived", "answered"]),
    title: title.optional(),
    domain: name.optional(),
    caseId: id.optional().describe("The case for a to-do, or the answer to which case."),
    person: vaultPath.optional().describe("The answer to who is meant."),
  }),
  output: inboxItemView.extend({ batchId: z.string().describe("Undoing that batch takes this back.") }),
});
