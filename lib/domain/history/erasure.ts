export const ERASED_PLACEHOLDER = "[erased]";

/** The shortest text that may be erased. Anything shorter would also match parts of ordinary words. */
export const MIN_ERASABLE_LENGTH = 6;

export interface NoteErasureResult {
  /** The digest of each edited source note, before and after the erasure. */
  erased: { before: string; after: string }[];
  remaining: string[];
}

export interface BackupErasureResult {
  backups: number;
  /** How many of the side files stored next to the backups contained the text. */
  files: number;
  /** Descriptions of the places where the text remains, or may remain. */
  remaining: string[];
}
