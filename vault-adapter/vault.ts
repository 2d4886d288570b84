import type { Instant } from "@/lib/domain/agenda/time";
import type { Sensitivity } from "@/lib/domain/authority/sensitivity";
import type { FolderRules, Sight } from "@/lib/domain/authority/sight";
import type { Decision } from "@/lib/domain/decision";
import type { Dated, DatedQuestion } from "@/lib/domain/notes/dated";
import type { NoteEdit } from "@/lib/domain/notes/edit";
import type { CardLinks, CheckReport } from "@/lib/domain/notes/finding";
import type { Folders } from "@/lib/domain/notes/layout";
import type { Fingerprint, Note } from "@/lib/domain/notes/note";
import type { Entity } from "@/lib/domain/routing/knowledge";
import type { Found, Mentions } from "@/lib/domain/search/found";

/** The read side of a vault, as one participant sees it. Paths are relative to it, with forward slashes. */
export interface Vault {
  isAvailable(): boolean;
  status(): VaultStatus;
  /** Whether lists and searches can be trusted to be whole. */
  isIndexed(): boolean;
  seenBy(sight: Sight, rules: FolderRules): Vault;
  /** What the folder rules make of a path, whether or not a file is there; nothing if that hides it. */
  sensitivityOf(path: string): Sensitivity | undefined;
  folders(chosen: Partial<Folders>): Folders;

  // These look at the files themselves.
  read(path: string): Note | undefined;
  /** Any file but a note. */
  attachment(path: string): Promise<File | undefined>;
  /** The vault path of a file, if it is inside. */
  pathOf(file: string): string | undefined;
  hasFolder(path: string): boolean;
  /** When something last came to or left the note's folder. */
  folderChangedAt(path: string): Instant | undefined;
  obsidianUrl(path: string): string;
  /** Whether the note could take an edit, without making it. */
  checkEdit(path: string, edit: NoteEdit): Decision;

  // These ask the index.
  resolve(target: string, source: string): string | undefined;
  backlinks(path: string, limit: number): Backlinks;
  search(terms: string[]): Found;
  named(
    typed: string,
    page: { limit: number; offset: number },
  ): { items: { path: string; modifiedAt: Instant }[]; total: number };
  mentioning(terms: string[], tags: string[]): Mentions[];
  /** The notes in that folder, and those elsewhere whose properties say that they are about somebody. */
  entities(folder: string): Entity[];
  filesIn(folder: string): string[];
  dated(question: DatedQuestion): DatedPage;
  fingerprint(path: string): Fingerprint | undefined;
  find(fingerprint: Fingerprint): string | undefined;
  check(cards: CardLinks): Promise<CheckReport | undefined>;
  /** Resolves once the index has caught up with these paths; `""` is everything. */
  refresh(paths: string[]): Promise<void>;
}

export interface VaultStatus {
  state: "ready" | "indexing" | "unavailable";
  notes: number;
  /** Files and folders that could not be read whole. */
  problems: number;
  progress: { done: number; total: number } | null;
  watched: boolean;
}

export interface Backlinks {
  items: { path: string; snippet: string }[];
  total: number;
}

export interface DatedPage {
  items: (Dated & { path: string })[];
  total: number;
}
