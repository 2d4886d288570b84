import type { Day, Instant } from "../agenda/time";
import type { Sensitivity } from "../grants/sensitivity";
import type { Priority } from "../work/card";
import type { Lane } from "../work/case";
import type { IntakeChannel } from "./item";
import type { ENTITY_KINDS } from "./plan";
import type { IntakeRule } from "./rule";

/** A person or organisation that has a note in the vault. */
export interface Entity {
  path: string;
  name: string;
  kind: (typeof ENTITY_KINDS)[number];
  /** Other names for the entity, from its note and from the owner's `aliases` setting. */
  aliases: string[];
  /** The entity's email addresses, in lower case. */
  emails: string[];
  domain: string | undefined;
  /** The note's last known sensitivity, used when the note itself cannot be read. */
  sensitivity?: Sensitivity;
}

export interface PlannerCase {
  id: string;
  ref: string;
  title: string;
  summary: string;
  lane: Lane;
  domain: string;
  priority: Priority;
  /** The paths of the notes that the case and its tasks link to. */
  notes: string[];
  /** The case's open tasks. */
  tasks: PlannerTask[];
}

/** A case that an intake item might belong to, with the extra text that the item's topic is compared with. */
export interface CandidateCase extends PlannerCase {
  /** The titles of the case's latest messages. */
  subjects: string[];
  /** The titles and waits of the case's open tasks. */
  errands: Pick<PlannerTask, "title" | "wait">[];
}

export interface PlannerTask {
  id: string;
  title: string;
  todo: boolean;
  caseId: string | null;
  notes: string[];
  /** What and whom the task is waiting for, or null if it is not waiting. */
  wait: { on: string; who: string | null } | null;
}

export interface DateMatch {
  on: Day;
  /** The other day that the words could mean, if they have two readings. */
  or?: Day;
  /** The words that express the date. `at` is their offset in the searched text. */
  text: string;
  at: number;
}

/**
 * The settings and lookups that the built-in intake planner uses. The lookups return only what the participant who is
 * filing the item may see.
 */
export interface PlannerContext {
  timeZone: string;
  /** The owner's domains. The first is the default for a channel that has no domain of its own. */
  domains: string[];
  channelDomains: Partial<Record<IntakeChannel, string>>;
  /** The owner's names and lower-case email addresses. Either list can be empty. */
  owner: { names: string[]; addresses: string[] };
  /** The intake rules that the owner has confirmed. */
  rules: IntakeRule[];
  /**
   * The known people and organisations. All items in one request share this array, and new entities are appended to
   * it.
   */
  entities: Entity[];
  /** Finds a case by its id or by a ref such as C-12. Given a task's ref, it returns that task's case. */
  findCase(refOrId: string): PlannerCase | undefined;
  /** Finds the case, open or not, of an earlier message in the item's thread, or of a meeting's calendar event. */
  caseOfThread(): PlannerCase | undefined;
  /** Lists the most recent open cases that link to a note. */
  listCasesForNote(path: string): CandidateCase[];
  listWaitingTodos(): PlannerTask[];
  /** Finds the deadline in the text of one request or commitment. Relative dates are counted from `saidAt`. */
  findDate(text: string, saidAt: Instant, timeZone: string): DateMatch | undefined;
  /**
   * A person's answer to the question asked about the item: the note path of the person meant, or the id of the case,
   * which is null for none of those offered.
   */
  told?: { person?: string; caseId?: string | null };
}
