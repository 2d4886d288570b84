import type { Instant } from "../agenda/time";
import type { Sensitivity } from "../grants/sensitivity";
import type { NoteLinkTarget } from "./links-and-tags";
import type { TaskLine } from "./task-line";

export interface NoteHeading {
  level: number;
  text: string;
  line: number;
}

/** The parsed content of a note. Line numbers start from 1 at the top of the file. */
export interface NoteContent {
  properties: Record<string, unknown>;
  propertyLines: Record<string, number>;
  /** True if the note's properties contain placeholders for a template engine to fill in. */
  isTemplate: boolean;
  aliases: string[];
  tags: string[];
  sensitivity: Sensitivity;
  headings: NoteHeading[];
  /** The note's links, starting with those in its properties. */
  links: (NoteLinkTarget & { line: number })[];
  /** The note's block ids, which `#^id` links can point to. */
  blocks: string[];
  taskLines: TaskLine[];
  /** The note's text after its properties, with `\n` line endings. */
  body: string;
  bodyLine: number;
  /** Why some or all of the note could not be read. */
  problem: { rule: "bad_frontmatter" | "unreadable"; detail: string; line: number } | null;
}

export interface Note extends NoteContent {
  path: string;
  /** A digest of the note's text. Saving the note with different line endings does not change it. */
  digest: string;
  modifiedAt: Instant;
}

/** The values by which a note is recognised after it has been moved or renamed. */
export interface NoteFingerprint {
  identity: string;
  digest: string | null;
}
