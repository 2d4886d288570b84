import { z } from "zod";
import { INTAKE_CHANNELS } from "@/lib/domain/routing/item";
import { byId, id, instant, line, listOf, page, paging, vaultPath } from "../fields";
import { itemInput, planInput } from "../intake-inputs";
import { EVERY_ROLE, operation } from "../operation";
import { intakeResult, messageView, preparationView, transcriptView } from "../views/intake";
import { messageRow } from "../views/messages";

const byOperator = { roles: ["operator"] } as const;
/** What these bring is masked, since refusing it would lose it. */
const bringsItems = { ...byOperator, method: "POST", large: true, masksSecrets: true } as const;

export const fileItem = operation({
  ...bringsItems,
  description:
    "File one incoming item, by your plan or else the built-in one. The same item again changes nothing.",
  path: "/intake",
  input: z.strictObject({ item: itemInput, plan: planInput.optional() }),
  output: intakeResult,
});

export const fileItems = operation({
  ...bringsItems,
  description: "File several items in order, by the built-in planner.",
  path: "/intake/items",
  input: z.strictObject({
    items: listOf(itemInput),
    more: z
      .boolean()
      .default(false)
      .describe("More items follow. People's notes may then take a minute to get their lines, in one write."),
  }),
  output: z.object({ items: z.array(intakeResult) }),
});

export const readItems = operation({
  ...bringsItems,
  description: "Read a mail, mailbox, calendar or transcript into items, without filing them.",
  path: "/intake/readings",
  input: z.strictObject({
    name: line.describe("The file's name, whose ending tells its format."),
    content: z.string().describe("Its bytes, in base64."),
    modifiedAt: instant.optional(),
    channel: z.enum(INTAKE_CHANNELS).optional(),
  }),
  output: z.object({
    items: z.array(z.looseObject({ channel: z.enum(INTAKE_CHANNELS), externalId: z.string() })),
  }),
});

export const prepareItem = operation({
  ...bringsItems,
  description: "What Docket knows about an item or a message, with the built-in plan. It changes nothing.",
  path: "/intake/preview",
  input: z.strictObject({ item: itemInput.optional(), messageId: id.optional() }),
  output: preparationView,
});

export const getWatermark = operation({
  ...byOperator,
  description: "The latest item of a channel that has been filed whole. Fetch from a little before it.",
  method: "GET",
  path: "/intake/watermarks/{channel}",
  input: z.strictObject({ channel: z.enum(INTAKE_CHANNELS) }),
  output: z.object({
    channel: z.enum(INTAKE_CHANNELS),
    occurredAt: z.string().nullable(),
    externalId: z.string().nullable(),
  }),
});

export const listTranscripts = operation({
  ...byOperator,
  description: "List the voice notes in OpenWhispr's database, oldest first, with the start of each.",
  method: "GET",
  path: "/transcripts",
  input: z.strictObject({
    since: instant.optional(),
    show: z.enum(["unfiled", "all"]).default("unfiled"),
    ...paging,
  }),
  output: page(transcriptView),
});

export const getTranscript = operation({
  ...byOperator,
  description: "Read one voice note whole. Its id is the externalId to file it under.",
  method: "GET",
  path: "/transcripts/{id}",
  input: byId,
  output: transcriptView,
});

export const getMessage = operation({
  description: "Read a message with its text and, if it is a proposal, its plan.",
  method: "GET",
  path: "/messages/{id}",
  roles: EVERY_ROLE,
  input: byId,
  output: messageView,
});

export const fileMessage = operation({
  ...byOperator,
  description:
    "File a message that is in the inbox, was declined or was undone, by your plan or the built-in one.",
  method: "POST",
  path: "/messages/{id}/filing",
  masksSecrets: true,
  input: z.strictObject({ id, plan: planInput.optional() }),
  output: intakeResult,
});

export const correctMessage = operation({
  ...byOperator,
  description: "Move a filed message and its open to-dos to another case, or say who was meant.",
  method: "PATCH",
  path: "/messages/{id}",
  input: z.strictObject({
    id,
    caseId: id.optional(),
    person: vaultPath.optional().describe("The note of whoever was meant."),
    insteadOf: vaultPath.optional().describe("The note that was chosen wrongly, if any."),
  }),
  output: messageRow,
});

export const decideProposal = operation({
  description:
    "Approve a proposal, as it is or with your own plan, or decline it. It takes a person in the browser.",
  method: "POST",
  path: "/proposals/{id}/decision",
  roles: ["reviewer"],
  notByKey: true,
  masksSecrets: true,
  input: z.strictObject({ id, decision: z.enum(["approve", "decline"]), plan: planInput.optional() }),
  output: messageRow,
});

export const listSkills = operation({
  description: "List the owner's own skills, which MCP serves as prompts beside those that come with Docket.",
  method: "GET",
  path: "/skills",
  roles: EVERY_ROLE,
  input: z.strictObject(paging),
  output: page(z.object({ name: z.string(), description: z.string(), text: z.string() })),
});
