import type { Day } from "../agenda/time";
import { type Actor, actsAs } from "../authority/actor";
import { isAtOrIn } from "../authority/sight";
import { accept, type Decision, refuse } from "../decision";
import { clip } from "../text";
import { type Folders, isScaffolding } from "./layout";
import type { NoteContent } from "./note";
import { typeOf } from "./properties";
import { isInFolder } from "./resolve";

export const NOTE_ACTIONS = ["create", "log", "now", "cases"] as const;

/** All that Docket can do to a vault. An entry is intake's: lines for the Log, with the list of cases. */
export type NoteEdit =
  | { action: "create"; text: string; properties: Record<string, unknown> }
  | { action: "log"; text: string; on: Day; card?: { ref: string; url: string } }
  | { action: "now"; text: string }
  | { action: "cases"; urls: string[] }
  | { action: "entry"; lines: { on: Day; text: string }[]; urls: string[] };

export type Entry = Extract<NoteEdit, { action: "entry" }>;

/** What intake queues. An entry's cases are looked up when it is written, since they can change until then. */
export type QueuedEdit = Extract<NoteEdit, { action: "create" }> | Omit<Entry, "urls">;

export const WRITE_STATES = [
  /** Queued. The outbox carries it out once the vault is there. */
  "pending",
  "written",
  /** The note could not take it, and is as it was. */
  "failed",
  /** Its undo is queued. */
  "undoing",
  "undone",
  /** Its undo left the note alone, because somebody had changed it since. */
  "kept",
] as const;

/** Enough to finish a write after a crash, and to take it back. The versions are digests of the file's bytes. */
export interface Attempt {
  path: string;
  before: string | null;
  after: string;
  /** The version before was not kept: it made several writes at once, or the note is long. */
  shared?: boolean;
  /** The version that taking its lines out again left. */
  left?: string;
}

const NAME_BYTES = 180;

/** A file name that every system can hold and every link can name. */
export function safeName(title: string): string {
  const cleaned = title
    .normalize("NFC")
    .replace(/\.md$/i, "")
    .replace(/["#^?*[\]%<>]/g, "")
    .replace(/[\\/:|\p{Cc}\s]+/gu, " ")
    .replace(/^[. ]+/, "");
  return clip(cleaned, NAME_BYTES, "").replace(/[. ]+$/, "") || "Untitled";
}

interface Writer {
  actor: Actor;
  folders: Folders;
  /** The notes of the tasks that the actor holds under `edit_notes`. */
  entrusted: string[];
}

export function checkMayWrite(
  path: string,
  existing: NoteContent | undefined,
  { actor, folders, entrusted }: Writer,
): Decision {
  if (existing && (isInFolder(path, folders.sources) || typeOf(existing.properties) === "source"))
    return refuse(
      "forbidden",
      `"${path}" is a source note, which is kept as it came.`,
      "Write in a note that links to it.",
    );
  if (actor.role !== "owner" && isScaffolding(path))
    return refuse("forbidden", "The vault's own rules are for the owner to write.", "Ask in a comment.");
  const anywhere = ["owner", "operator"].includes(actsAs(actor));
  const granted = actor.grant?.targets.folders?.some((folder) => isAtOrIn(path, folder));
  if (anywhere || granted || isInFolder(path, folders.drafts) || entrusted.includes(path)) return accept();
  return refuse(
    "forbidden",
    `You cannot write "${path}".`,
    `Write in "${folders.drafts}", or in a linked note of a task that you hold and that allows edit_notes.`,
  );
}
