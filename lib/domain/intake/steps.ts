import type { Day } from "../agenda/time";
import type { TimeOfDay } from "../agenda/time-of-day";
import type { Priority } from "../work/card";

/** The lanes that an intake plan may put a case in. Intake never finishes, drops or pauses a case. */
export const INTAKE_PLAN_LANES = ["todo", "doing", "waiting", "someday"] as const;
export type IntakePlanLane = (typeof INTAKE_PLAN_LANES)[number];

export const MAX_PLAN_STEPS = 60;

export interface IntakeQuestion {
  text: string;
  /** The people or cases that the item could refer to. */
  choices: { label: string; person?: string; caseId?: string }[];
}

interface NewCard {
  title: string;
  details?: string;
  /** A case's id or ref, or the title of a case that an earlier step opens. */
  case?: string;
  /** Note paths, or names. */
  people?: string[];
  domain?: string;
}

interface TodoTimes {
  dueOn?: Day;
  dueAt?: TimeOfDay;
  /** In words, such as "every Monday". */
  repeat?: string;
  priority?: Priority;
}

interface AppointmentDetails {
  at?: TimeOfDay;
  minutes?: number;
  lastOn?: Day;
  place?: string;
}

interface CaseDetails {
  lane?: IntakePlanLane;
  domain?: string;
  priority?: Priority;
  /** The path of the case's project note. */
  project?: string;
  people?: string[];
}

/** The fields of each kind of step. `lib/contracts/step-inputs.ts` describes them one by one. */
interface StepFields {
  add_todo: NewCard & TodoTimes & { owedTo?: string };
  change_todo: TodoTimes & { todo: string; title?: string; details?: string; case?: string; noDay?: boolean };
  tick_todo: { todo: string };
  cancel_todo: { todo: string };
  wait: Omit<NewCard, "people"> & { who: string; chaseOn?: Day; todo?: string };
  end_wait: { todo: string; done?: boolean };
  add_appointment: Omit<NewCard, "details"> & AppointmentDetails & { on: Day; repeat?: string };
  move_appointment: AppointmentDetails & { appointment: string; occurrence?: Day; on?: Day };
  cancel_appointment: { appointment: string; occurrence?: Day };
  open_case: CaseDetails & { title: string; details?: string };
  change_case: CaseDetails & { case: string; title?: string };
  keep_idea: { title: string; details?: string };
  add_to_list: { list: string; lines: string[]; case?: string; domain?: string };
  /** Names a `note`, or else a new `person`. `now` is added to the note's Now, or takes the place of `replaces`. */
  record_fact: {
    note?: string;
    person?: string;
    email?: string;
    now?: string;
    replaces?: string;
    log: string;
  };
  draft_work: NewCard & { template: string; dueOn?: Day; priority?: Priority };
  ask: { question: string; choices?: IntakeQuestion["choices"] };
}

export type StepKind = keyof StepFields;

/** One thing to do about an item. `StepOf<"wait">` is a step of one kind. */
export type StepOf<K extends StepKind> = {
  [Kind in K]: StepFields[Kind] & {
    kind: Kind;
    /** The words of the item that the step rests on. Only a step made from a plan's shorthand fields has none. */
    quote?: string;
    reason?: string;
  };
}[K];

export type IntakeStep = StepOf<StepKind>;

/** A step as a plan lists it. */
export type QuotedStep = IntakeStep & { quote: string };
