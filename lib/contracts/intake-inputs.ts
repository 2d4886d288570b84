import { z } from "zod";
import { SENSITIVITIES } from "@/lib/domain/authority/sensitivity";
import { INTAKE_CHANNELS } from "@/lib/domain/routing/item";
import { ENTITY_KINDS, PLANNED_LANES } from "@/lib/domain/routing/plan";
import { PRIORITIES } from "@/lib/domain/work/card";
import { day, filled, id, instant, line, listOf, name, text, title, vaultPath } from "./fields";

/** An item is somebody else's text. It is cleaned and cut to size when it is filed, and never refused for its wording. */
const said = z.string();
const some = z.array(said).max(1000);
const dayOrInstant = z.union([day, instant]);

export const itemInput = z.strictObject({
  channel: z.enum(INTAKE_CHANNELS),
  externalId: said
    .optional()
    .describe("Its id where it came from, such as a Message-ID. A digest of it if left out."),
  occurredAt: instant.optional().describe("Now, if left out."),
  title: said.optional(),
  text: said.default(""),
  from: said.optional().describe("As mail writes it: Name <a@b>."),
  to: z.union([said, some]).optional(),
  threadId: said.optional(),
  inReplyTo: said.optional(),
  references: some.optional(),
  bulk: z.boolean().optional().describe("A newsletter, or sent by a machine."),
  attachments: some.optional(),
  speakers: some.optional(),
  event: z
    .strictObject({
      uid: said,
      recurrenceId: dayOrInstant.optional(),
      sequence: z.int().min(0).default(0),
      cancelled: z.boolean().default(false),
      start: dayOrInstant.describe("A date if it lasts all day."),
      end: dayOrInstant.optional(),
      place: said.optional(),
      recurrence: text().optional().describe("DTSTART, RRULE and EXDATE lines, as iCalendar writes them."),
    })
    .optional()
    .describe("For the calendar. Without it, the event starts at occurredAt."),
  origin: said.optional(),
  problem: said.optional().describe("Why it could not be read. It then goes to the inbox."),
});

const reason = line.optional();
const todo = listOf(z.strictObject({ id, reason })).default([]);

const questionInput = z.strictObject({
  text: line,
  choices: listOf(
    z.strictObject({ label: line, person: vaultPath.optional(), caseId: id.optional() }),
  ).default([]),
});

export const planInput = z.strictObject({
  entities: listOf(
    z.strictObject({
      name: title,
      path: vaultPath
        .optional()
        .describe("Their note. Without it, one is found by address or name, or made."),
      email: line.optional(),
      kind: z.enum(ENTITY_KINDS).optional(),
      reason,
    }),
  ).default([]),
  case: z
    .strictObject({
      id: id.optional().describe("The case to join. Without it, one is opened."),
      title: title.optional(),
      summary: text().optional(),
      lane: z.enum(PLANNED_LANES).optional(),
      reason,
    })
    .optional(),
  domain: name.optional(),
  priority: z.enum(PRIORITIES).optional(),
  sensitivity: z.enum(SENSITIVITIES).optional(),
  tasks: listOf(
    z.strictObject({
      title,
      summary: text().optional(),
      dueOn: day.optional(),
      priority: z.enum(PRIORITIES).optional(),
      template: name.optional().describe("Makes it a draft for an agent."),
      reason,
    }),
  ).default([]),
  complete: todo.describe("To-dos to tick off."),
  release: todo.describe("To-dos to bring back from waiting."),
  notes: listOf(
    z.strictObject({ path: vaultPath, action: z.enum(["log", "now"]), text: filled(), reason }),
  ).default([]),
  idea: title.optional(),
  question: questionInput.optional().describe("Leaves it in the inbox, and nothing else is done."),
  reasons: listOf(line).default([]),
});

export const whenInput = z
  .strictObject({
    channel: z.enum(INTAKE_CHANNELS),
    sender: line.regex(/^\S*@\S+$/, "must be an address, or @ and a domain"),
    person: vaultPath,
    words: name,
  })
  .partial();

export const thenInput = z
  .strictObject({
    domain: name,
    lane: z.enum(PLANNED_LANES),
    priority: z.enum(PRIORITIES),
    sensitivity: z.enum(SENSITIVITIES),
    caseId: id,
    person: vaultPath,
  })
  .partial();
