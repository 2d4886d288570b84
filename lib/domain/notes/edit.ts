import type { Day } from "../agenda/time";
import { type Actor, effectiveRole } from "../auth/actor";
import type { Sensitivity } from "../grants/sensitivity";
import { isPathAtOrUnder, FULL_VISIBILITY, type Visibility } from "../grants/visibility";
import { accept, type Decision, refuse } from "../decision";
import { truncateToBytes } from "../text";
import { type VaultFolderLayout, isVaultSystemFile } from "./layout";
import type { NoteContent } from "./note";
import type { NowChange } from "./now";
import { getNoteType } from "./properties";
import { isInFolder } from "./resolve";

/** The kinds of note write that an API caller can request. */
export const PUBLIC_NOTE_WRITE_ACTIONS = ["create", "log", "now", "cases"] as const;
export const NOTE_WRITE_ACTIONS = [...PUBLIC_NOTE_WRITE_ACTIONS, "sensitivity"] as const;

/**
 * Every kind of edit that Docket can make to a vault. Only Docket itself uses "entry", which adds lines to a note's Log, makes
 * their changes to its Now, raises it to `level` and updates its list of cases.
 */
export type NoteEdit =
  | {
      action: "create";
      text: string;
      properties: Record<string, unknown>;
      /** The writer's visibility. Only notes that the writer can see count as name clashes for the new note. */
      visibility?: Visibility;
    }
  | { action: "sensitivity"; level: Sensitivity }
  | { action: "log"; text: string; on: Day; card?: { ref: string; url: string } }
  | { action: "now"; text: string }
  | { action: "cases"; urls: string[] }
  | {
      action: "entry";
      lines: IntakeLogLine[];
      level?: Sensitivity;
      urls: string[];
      /** For the source note of an item that has been corrected: the links that its `people` property is to hold. */
      people?: string[] | undefined;
    };

export interface IntakeLogLine {
  on: Day;
  /** The channel, and the link to the source note. */
  text: string;
  /** What happened, as plain text. */
  summary?: string;
  /** Only the line of a fact has this, even if the fact leaves Now as it is. */
  changes?: NowChange[];
}

export function holdsFacts({ lines }: { lines: IntakeLogLine[] }): boolean {
  return lines.some(({ changes }) => changes);
}

export type IntakeLogEdit = Extract<NoteEdit, { action: "entry" }>;

/**
 * A note edit that intake has queued. An entry's cases are looked up when it is written, as they may change until
 * then.
 */
export type QueuedNoteEdit =
  Extract<NoteEdit, { action: "create" | "sensitivity" }> | Omit<IntakeLogEdit, "urls">;

export const NOTE_WRITE_STATES = [
  /** The write is queued. The outbox performs it once the vault is available. */
  "pending",
  "written",
  /** The edit could not be applied, and the note is unchanged. */
  "failed",
  /** An undo of the write is queued. */
  "undoing",
  "undone",
  /** An undo was requested, but the note was left alone because somebody had changed it since the write. */
  "kept",
] as const;

/** What is needed to finish a write after a crash, or to undo it. `before` and `after` are digests of the file. */
export interface NoteWriteAttempt {
  path: string;
  before: string | null;
  after: string;
  /** True if no copy of the previous version was kept, because several writes were combined or the note is long. */
  shared?: boolean;
  /** The digest of the note after an undo removed this write's lines from it. */
  left?: string;
}

const PRIVATE_VISIBILITY: Visibility = [[{ maxSensitivity: "private", targets: {} }]];

/**
 * Returns the visibility to use when checking a new note's name for clashes. Restricted notes count only if the new
 * note is restricted too, since a numbered name would reveal that they exist.
 */
export function visibilityForNameClashes(sensitivity: unknown): Visibility {
  return sensitivity === "restricted" || sensitivity === "highly_restricted"
    ? FULL_VISIBILITY
    : PRIVATE_VISIBILITY;
}

const MAX_FILE_NAME_BYTES = 180;

/** Turns a title into a file name that is valid on every operating system and can be used in a wikilink. */
export function toSafeFileName(title: string): string {
  const cleaned = title
    .normalize("NFC")
    .replace(/\.md$/i, "")
    .replace(/["#^?*[\]%<>]/g, "")
    .replace(/[\\/:|\p{Cc}\s]+/gu, " ")
    .replace(/^[. ]+/, "");
  return truncateToBytes(cleaned, MAX_FILE_NAME_BYTES, "").replace(/[. ]+$/, "") || "Untitled";
}

interface NoteWriterContext {
  actor: Actor;
  folders: VaultFolderLayout;
  /** The paths of the notes linked to tasks that the actor holds and that allow `edit_notes`. */
  entrusted: string[];
}

export function checkMayWriteNote(
  path: string,
  existing: NoteContent | undefined,
  { actor, folders, entrusted }: NoteWriterContext,
): Decision {
  if (existing && (isInFolder(path, folders.sources) || getNoteType(existing.properties) === "source"))
    return refuse(
      "forbidden",
      `"${path}" is a source note, which is kept as it came.`,
      "Write in a note that links to it.",
    );
  if (actor.role !== "owner" && isVaultSystemFile(path))
    return refuse("forbidden", "The vault's own rules are for the owner to write.", "Ask in a comment.");
  const anywhere = ["owner", "operator"].includes(effectiveRole(actor));
  const granted = actor.grant?.targets.folders?.some((folder) => isPathAtOrUnder(path, folder));
  if (anywhere || granted || isInFolder(path, folders.drafts) || entrusted.includes(path)) return accept();
  return refuse(
    "forbidden",
    `You cannot write "${path}".`,
    `Write in "${folders.drafts}", or in a linked note of a task that you hold and that allows edit_notes.`,
  );
}
