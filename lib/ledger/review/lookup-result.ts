import type { NoteFingerprint } from "@/lib/domain/notes/note";

/** The result of looking up what is at a piece of evidence's location now. */
export type EvidenceLookupResult =
  | {
      found: "yes";
      detail: string;
      digest: string;
      text?: string;
      bytes?: Buffer;
      mayCopy?: boolean;
      note?: NoteFingerprint;
      diff?: () => Promise<string | undefined>;
    }
  | { found: "no"; detail: string }
  | { found: "unknown"; detail: string | null };

export const OUTSIDE_ALLOWED_FOLDERS: EvidenceLookupResult = {
  found: "unknown",
  detail: "It is outside the folders that Docket may look in. The owner can add one in Settings.",
};
