import * as z from "zod";
import { INTAKE_PLAN_LANES, MAX_PLAN_STEPS } from "@/lib/domain/intake/steps";
import { PRIORITIES } from "@/lib/domain/work/card";
import { idField, nameField, nonEmptyTextField, notePathField, shortTextField, titleField } from "./fields";
import { boundedDayField, minutesField, timeOfDayField } from "./time-inputs";

// A language model fills these in from their JSON schema, so the descriptions are its instructions.

const MAX_NAMES = 20;
const MAX_LIST_LINES = 50;

const step = <const K extends string, S extends z.ZodRawShape>(kind: K, description: string, fields: S) =>
  z
    .strictObject({
      kind: z.literal(kind),
      quote: shortTextField.describe("The item's words that this rests on, copied exactly."),
      ...fields,
    })
    .describe(description);

const day = boundedDayField.optional();
const time = timeOfDayField.optional().describe("HH:MM on the owner's clock. Only if one is said.");
const details = shortTextField.optional().describe("What is worth having to hand, beyond the title.");
const inCase = titleField
  .optional()
  .describe("The ref of a case or area, or the title of a case that an earlier step opens.");
const people = z
  .array(shortTextField)
  .max(MAX_NAMES)
  .optional()
  .describe("Only those whom this concerns: each one's note path, or name if they have no note.");
const domain = nameField
  .optional()
  .describe("One of the owner's domains. A card in a case takes the case's.");
const priority = z.enum(PRIORITIES).optional().describe("P0 is the most urgent. Only if the item says so.");
const repeat = nameField.optional().describe('In English words, such as "every 2 weeks on Monday".');
const todo = idField.describe("The to-do's ref.");
const appointment = {
  appointment: idField.describe("The appointment's id."),
  occurrence: day.describe("Of a repeating one, the day of the occurrence that is meant."),
};
const appointmentDetails = {
  at: time,
  minutes: minutesField.optional().describe("How long it lasts."),
  lastOn: day.describe("The last of several days."),
  place: titleField.optional(),
};
const caseDetails = {
  lane: z.enum(INTAKE_PLAN_LANES).optional(),
  domain,
  priority,
  project: notePathField.optional().describe("The path of its project note."),
  people,
};

export const questionChoicesInput = z.array(
  z.strictObject({ label: shortTextField, person: notePathField.optional(), caseId: idField.optional() }),
);

export const intakeStepInput = z.discriminatedUnion("kind", [
  step("add_todo", "Something that the owner has to do, and that is not on the board yet.", {
    title: titleField.describe("Starts with a verb, and makes sense without the item."),
    details,
    case: inCase,
    dueOn: day.describe("Its deadline, if it has one."),
    dueAt: time,
    repeat,
    priority,
    owedTo: nameField.optional().describe("The name of whoever is waiting for it."),
    people,
    domain,
  }),
  step("change_todo", "Change an open to-do or wait. Give only what changes.", {
    todo,
    title: titleField.optional(),
    details: shortTextField.optional().describe("Added to its details."),
    case: inCase,
    dueOn: day.describe("Its new deadline, or a wait's new day to chase."),
    dueAt: time,
    noDay: z.boolean().optional().describe("True takes its deadline away."),
    repeat,
    priority,
  }),
  step("tick_todo", "A to-do has been done.", { todo }),
  step("cancel_todo", "A to-do is no longer needed. One that repeats is skipped this time.", { todo }),
  step("wait", "Somebody else is to do something for the owner.", {
    who: shortTextField.describe("Their note path, or name if they have no note."),
    title: titleField.describe("What the owner is waiting for."),
    details,
    chaseOn: day.describe("The day that it is promised or wanted by. A week later if left out."),
    case: inCase,
    todo: todo.optional().describe("The ref of a to-do that is held up by it, if there is one."),
    domain,
  }),
  step("end_wait", "What the owner was waiting for has come.", {
    todo: todo.describe("The wait's ref."),
    done: z.boolean().optional().describe("True ticks it off. False hands it back to the owner to do."),
  }),
  step("add_appointment", "Something that happens on a set day. A calendar item needs no such step.", {
    title: titleField,
    on: boundedDayField,
    ...appointmentDetails,
    repeat,
    case: inCase,
    people,
    domain,
  }),
  step("move_appointment", "An appointment has a new day, time or place. Give only what changes.", {
    ...appointment,
    on: day,
    ...appointmentDetails,
  }),
  step("cancel_appointment", "An appointment is off.", appointment),
  step("open_case", "Open a case for a matter that takes several steps, and has no case yet.", {
    title: titleField.describe("Names the outcome. Later steps give this title as their case."),
    details,
    ...caseDetails,
  }),
  step("change_case", "Rename or move a case. With only its ref, this shows the item on the case.", {
    case: idField.describe("The case's ref."),
    title: titleField.optional(),
    ...caseDetails,
  }),
  step("keep_idea", "A thought to keep, which is not to be done now.", { title: titleField, details }),
  step("add_to_list", "Add lines to a checklist, such as the shopping. A missing list is made.", {
    list: nameField.describe("The list's heading."),
    lines: z.array(titleField).min(1).max(MAX_LIST_LINES),
    case: inCase,
    domain,
  }),
  step("record_fact", "Record a fact or a decision in the note of a person, a project or an area.", {
    note: notePathField.optional().describe("The note's path."),
    person: nameField.optional().describe("In place of note: the full name of somebody who has no note yet."),
    email: shortTextField.optional().describe("The new person's address."),
    now: nonEmptyTextField(500).optional().describe("One line for the note's Now: what is true today."),
    replaces: shortTextField
      .optional()
      .describe("The line of its Now that has become untrue, copied exactly."),
    log: nonEmptyTextField(500).describe("One line for its Log, which says what happened."),
  }),
  step("draft_work", "The owner wants an agent to do something. It is a draft until the owner starts it.", {
    title: titleField,
    details: shortTextField.optional().describe("Everything in the item that the agent needs to know."),
    template: z.enum(["code change", "research"]),
    case: inCase,
    dueOn: day,
    priority,
    people,
    domain,
  }),
  step("ask", "Ask the owner what only they can tell. At most one in a plan. The other steps still apply.", {
    question: shortTextField,
    choices: questionChoicesInput
      .max(MAX_NAMES)
      .optional()
      .describe("The people or cases that could be meant."),
  }),
]);

/** A plan as a list of steps. This is the whole of what a model answers. */
export const stepPlanInput = z.strictObject({
  title: nonEmptyTextField(100).describe("A few words that name the item. They also name its source note."),
  summary: nonEmptyTextField(500).describe("What the item says, in one line."),
  steps: z.array(intakeStepInput).max(MAX_PLAN_STEPS, `is over the limit of ${MAX_PLAN_STEPS} steps`),
});
