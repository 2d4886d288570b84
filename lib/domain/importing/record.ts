import type { Day, Time } from "../agenda/time";
import type { Sensitivity } from "../authority/sensitivity";
import type { Priority } from "../work/card";
import type { NoteRef } from "../work/note-ref";

export const IMPORT_KINDS = ["vault", "backlog", "beads", "hermes", "csv"] as const;
export type ImportKind = (typeof IMPORT_KINDS)[number];

export const IMPORT_NAME: Record<ImportKind, string> = {
  vault: "a vault",
  backlog: "Backlog.md",
  beads: "beads",
  hermes: "Hermes",
  csv: "a CSV file",
};

/** The statuses in which imported work can arrive. */
export const ARRIVALS = ["draft", "ready", "waiting", "closed", "cancelled"] as const;
export type Arrival = (typeof ARRIVALS)[number];

/** One piece of work, as any source has it. */
export interface ImportRecord {
  /** Where a person finds it there: an id, a row or a line. */
  source: string;
  /** The source's id for it, in the spelling that `dependsOn` and `parent` use. */
  id: string | null;
  /** Where its id is unique, if that is not the whole source: a note's file, or one board of several. */
  place: string | null;
  title: string;
  body: string;
  status: Arrival;
  priority: Priority | null;
  dueOn: Day | null;
  plannedOn: Day | null;
  created: Time | null;
  finished: Time | null;
  /** In words, such as "every week". */
  repeat: string | null;
  wait: { on: string; chaseOn: Day | null } | null;
  tags: string[];
  project: string | null;
  criteria: string[];
  dependsOn: string[];
  parent: string | null;
  /** What a card has no field for. It is kept in the summary. */
  facts: [name: string, value: string][];
  comments: { author: string | null; text: string }[];
  /** Its note in Docket's own vault, and the text of its checkbox if it is one. */
  note: { ref: NoteRef; line: string | null } | null;
  sensitivity: Sensitivity;
  /** What could not be read, though the rest could. */
  doubts: string[];
}

/** Why a record was left out, or what was lost of it. */
export interface Remark {
  source: string;
  reason: string;
}

export interface SourceReading {
  records: ImportRecord[];
  /** `broken` where the file itself is at fault, so that it may hold less than was written to it. */
  skipped: (Remark & { broken?: boolean })[];
}

export function importRecord(known: Pick<ImportRecord, "source" | "title"> & Partial<ImportRecord>) {
  const record: ImportRecord = {
    id: null,
    place: null,
    body: "",
    status: "ready",
    priority: null,
    dueOn: null,
    plannedOn: null,
    created: null,
    finished: null,
    repeat: null,
    wait: null,
    tags: [],
    project: null,
    criteria: [],
    dependsOn: [],
    parent: null,
    facts: [],
    comments: [],
    note: null,
    sensitivity: "normal",
    doubts: [],
    ...known,
  };
  return record;
}

export function hasEnded(status: Arrival): boolean {
  return status === "closed" || status === "cancelled";
}
