import { formatFullDate } from "../agenda/days";
import type { Day } from "../agenda/time";
import { noteNameFromPath } from "../work/note-ref";
import type { IntakeStep, StepOf } from "./steps";

export const SUGGESTION_STATES = ["open", "accepted", "dismissed"] as const;

export type SuggestedStep = IntakeStep & {
  /** The step that opens this one's case, if that was held back too. */
  opens?: StepOf<"open_case">;
  /** Of a repeating to-do, the day of the occurrence that was meant. */
  meantOn?: Day;
};

/** The present names of what a step refers to. `subject` is the to-do, appointment or note that it would change. */
interface StepNames {
  subject: string;
  case: string | undefined;
}

/** Words a suggestion as a command, with a line for everything else that accepting it would write. */
export function describeSuggestion(
  step: SuggestedStep,
  names: StepNames,
): { title: string; details: string[] } {
  const fields: Partial<Record<string, unknown>> = {
    ...step,
    case: step.kind !== "change_case" && names.case,
  };
  const title = titleOf(step, names);
  const details = Object.entries(FIELD_LABELS).flatMap(([field, label]) => {
    const value = fields[field] as string | number | string[] | false | undefined;
    if (!value) return [];
    const words = /^(on|.+On|occurrence)$/.test(field)
      ? formatFullDate(String(value))
      : [value].flat().join(", ");
    return title.includes(`“${words}”`) || title.endsWith(` ${words}`) ? [] : `${label}: ${words}`;
  });
  return { title, details: step.opens ? [...details, "This also opens that case."] : details };
}

const FIELD_LABELS = {
  title: "Title",
  details: "Details",
  case: "Case",
  occurrence: "Occurrence",
  meantOn: "Occurrence",
  dueOn: "Due",
  dueAt: "At",
  on: "On",
  at: "At",
  lastOn: "Until",
  minutes: "Minutes",
  place: "Place",
  chaseOn: "Chase on",
  repeat: "Repeats",
  priority: "Priority",
  lane: "Lane",
  domain: "Domain",
  project: "Project note",
  people: "People",
  owedTo: "Owed to",
  email: "Address",
  lines: "Lines",
  now: "Now",
  replaces: "In place of",
  log: "Log",
};

function titleOf(step: IntakeStep, names: StepNames): string {
  const subject = `“${names.subject}”`;
  const moveOrChange = (day: Day | undefined) =>
    day ? `Move ${subject} to ${formatFullDate(day)}` : `Change ${subject}`;
  switch (step.kind) {
    case "add_todo":
      return `Add the to-do “${step.title}”`;
    case "change_todo":
      return step.noDay ? `Take the deadline off ${subject}` : moveOrChange(step.dueOn);
    case "tick_todo":
      return `Tick off ${subject}`;
    case "cancel_todo":
    case "cancel_appointment":
      return `Cancel ${subject}`;
    case "wait":
      return `${step.todo ? `Put ${subject} on hold, and wait` : "Wait"} on ${noteNameFromPath(step.who)} for “${step.title}”`;
    case "end_wait":
      return `End the wait for ${subject}${step.done ? ", and tick it off" : ""}`;
    case "add_appointment":
      return `Add the appointment “${step.title}”`;
    case "move_appointment":
      return moveOrChange(step.on);
    case "open_case":
      return `Open the case “${step.title}”`;
    case "change_case":
      return `Change the case “${names.case ?? ""}”`;
    case "keep_idea":
      return `Keep the idea “${step.title}”`;
    case "add_to_list":
      return `Add to the list “${step.list}”`;
    case "record_fact":
      return `Record in the note ${subject}`;
    case "draft_work":
      return `Draft “${step.title}” for an agent`;
    case "ask":
      return step.question;
  }
}
