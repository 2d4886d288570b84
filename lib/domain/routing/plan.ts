import type { Day } from "../agenda/time";
import { maskSecrets } from "../authority/secrets";
import type { Sensitivity } from "../authority/sensitivity";
import type { Priority } from "../work/card";

export const ENTITY_KINDS = ["person", "organisation"] as const;

/** Intake never ends or shelves a case for good. */
export const PLANNED_LANES = ["todo", "doing", "waiting", "someday"] as const;
export type PlannedLane = (typeof PLANNED_LANES)[number];

/** What is to be done with one item. Both planners make this, and one validator and applier serve both. */
export interface Plan {
  /** Each gets a line in its Log. One without a path gets a new note. */
  entities: PlannedEntity[];
  /** With an id it is joined, and otherwise opened. */
  case?: { id?: string; title?: string; summary?: string; lane?: PlannedLane; reason?: string };
  domain?: string;
  priority?: Priority;
  /** At least `private` for mail, voice and meetings, unless a rule of the owner's says otherwise. */
  sensitivity?: Sensitivity;
  /** To-dos, or with a template drafts. */
  tasks: PlannedTask[];
  /** To-dos to tick off. */
  complete: { id: string; reason?: string }[];
  /** To-dos to bring back from waiting. */
  release: { id: string; reason?: string }[];
  /** Lines for the Logs of further notes, or new text for their Now. */
  notes: { path: string; action: "log" | "now"; text: string; reason?: string }[];
  /** Keeps it as an idea with this title. */
  idea?: string;
  /** With a question, nothing else is done and the item stays in the inbox. */
  question?: Question;
  /** For whatever has no reason of its own: the domain, the priority, or doing nothing. */
  reasons: string[];
}

export interface PlannedEntity {
  name: string;
  path?: string;
  email?: string;
  kind?: (typeof ENTITY_KINDS)[number];
  reason?: string;
}

export interface PlannedTask {
  title: string;
  summary?: string;
  dueOn?: Day;
  priority?: Priority;
  template?: string;
  reason?: string;
}

export interface Question {
  text: string;
  /** The people or the cases that could be meant. */
  choices: { label: string; person?: string; caseId?: string }[];
}

export const EMPTY_PLAN: Plan = {
  entities: [],
  tasks: [],
  complete: [],
  release: [],
  notes: [],
  reasons: [],
};

export function maskPlan(plan: Plan): Plan {
  return JSON.parse(
    JSON.stringify(plan, (_, value: unknown) => (typeof value === "string" ? maskSecrets(value) : value)),
  ) as Plan;
}
