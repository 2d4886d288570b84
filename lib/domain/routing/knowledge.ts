import type { Day, Instant } from "../agenda/time";
import type { Priority } from "../work/card";
import type { Lane } from "../work/case";
import type { IntakeChannel } from "./item";
import type { ENTITY_KINDS } from "./plan";
import type { Rule } from "./rule";

/** A person's or an organisation's note. */
export interface Entity {
  path: string;
  name: string;
  kind: (typeof ENTITY_KINDS)[number];
  /** The note's own, and those of the owner's alias map. */
  aliases: string[];
  /** In lower case. */
  emails: string[];
  domain: string | undefined;
}

export interface KnownCase {
  id: string;
  ref: string;
  title: string;
  summary: string;
  lane: Lane;
  domain: string;
  priority: Priority;
  /** The paths of the notes that it and its tasks link to. */
  notes: string[];
  /** Its open tasks. */
  tasks: KnownTask[];
}

/** A case with the words that an item's topic is held against. */
export interface Candidate extends KnownCase {
  /** The titles of its latest messages. */
  subjects: string[];
  /** As much of its open tasks as says what they are about. */
  errands: Pick<KnownTask, "title" | "wait">[];
}

export interface KnownTask {
  id: string;
  title: string;
  todo: boolean;
  caseId: string | null;
  notes: string[];
  /** Set while it is waiting. */
  wait: { on: string; who: string | null } | null;
}

export interface FoundDate {
  on: Day;
  /** The words that said so, and where they start. */
  text: string;
  at: number;
}

/** What the built-in planner is told. The functions look only at what the filer may see. */
export interface Knowledge {
  timeZone: string;
  /** The first is the default for a channel that has none. */
  domains: string[];
  channelDomains: Partial<Record<IntakeChannel, string>>;
  /** Addresses are in lower case. Either list can be empty. */
  owner: { names: string[]; addresses: string[] };
  /** Those that the owner has confirmed. */
  rules: Rule[];
  /** The same array for all the items of one request. It only ever grows, as their entities are made. */
  entities: Entity[];
  /** By a ref such as C-12, or by its id; for a task's ref, its case. */
  caseNamed(refOrId: string): KnownCase | undefined;
  /** The case, open or not, of an earlier message in the item's thread, or of a meeting's calendar event. */
  caseOfThread(): KnownCase | undefined;
  /** The latest open cases that link to the note. */
  casesOf(path: string): Candidate[];
  /** Every to-do that is waiting. */
  waiting(): KnownTask[];
  /** The deadline that one request or commitment names, counted from when it was said. */
  findDate(text: string, saidAt: Instant, timeZone: string): FoundDate | undefined;
  /** A person's answer to the item's question: the path of who is meant, or the id of the case. */
  told?: { person?: string; caseId?: string };
}
