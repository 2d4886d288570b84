import { getRefusalFromError } from "@/lib/domain/decision";
import type { NoteWrite } from "@/lib/ledger/vault/note-writes";
import type { NoteWriteOutcome } from "@/lib/ledger/vault/outbox";
import { describeFileError } from "@/vault-adapter/stats";

/** System error codes that are caused by the write itself, so that retrying cannot help. */
const PERMANENT_ERROR_CODES = ["ENAMETOOLONG", "EINVAL", "EILSEQ"];

export function abandonedWriteOutcome({ state }: NoteWrite, detail: string): NoteWriteOutcome {
  return { state: state === "undoing" ? "kept" : "failed", detail };
}

/**
 * Decides whether a note write that threw an error waits or fails. It waits if the owner can fix the cause, such as a
 * full disk, a missing permission or a file in a folder's place.
 */
export function noteWriteOutcomeForError(queued: NoteWrite, error: unknown): NoteWriteOutcome {
  const refusal = getRefusalFromError(error);
  if (refusal)
    return refusal.code === "busy" || refusal.code === "forbidden"
      ? { state: "waiting", detail: refusal.detail }
      : abandonedWriteOutcome(queued, refusal.detail);
  const { code } = error as NodeJS.ErrnoException;
  return code === undefined || PERMANENT_ERROR_CODES.includes(code)
    ? abandonedWriteOutcome(queued, `The note cannot be written: ${describeFileError(error)}.`)
    : { state: "waiting", detail: `The vault cannot be written: ${describeFileError(error)}.` };
}
