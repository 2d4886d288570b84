import { getRefusalFromError } from "@/lib/domain/decision";
import { getErrorCode } from "@/lib/ledger/faults";
import type { NoteWrite } from "@/lib/ledger/vault/note-writes";
import type { NoteWriteOutcome } from "@/lib/ledger/vault/outbox";
import { describeFileError } from "@/vault-adapter/disk";
import type { VaultHandle } from "@/vault-adapter/open-vault";

/** System error codes that are caused by the write itself, so that retrying cannot help. */
const PERMANENT_ERROR_CODES = ["ENAMETOOLONG", "EINVAL", "EILSEQ"];

/**
 * Runs one step of a note write, and converts an error to the write's outcome. A ledger error or an unavailable vault
 * is rethrown, which ends the outbox run.
 */
export function runWriteStep(
  { place, vault }: VaultHandle,
  queued: NoteWrite,
  step: () => NoteWriteOutcome | undefined,
): NoteWriteOutcome | undefined {
  if (queued.vaultPath !== place.root) return giveUp(queued, "Docket has been given another vault since.");
  try {
    return step();
  } catch (error) {
    const isLedgerFault =
      getRefusalFromError(error)?.code === "ledger_unavailable" || getErrorCode(error).startsWith("SQLITE");
    if (isLedgerFault || !vault.isAvailable()) throw error;
    return outcomeOfError(queued, error);
  }
}

function giveUp({ state }: NoteWrite, detail: string): NoteWriteOutcome {
  return { state: state === "undoing" ? "kept" : "failed", detail };
}

/**
 * Decides whether a note write that threw an error waits or fails. It waits if the owner can fix the cause, such as a
 * full disk, a missing permission or a file in a folder's place.
 */
function outcomeOfError(queued: NoteWrite, error: unknown): NoteWriteOutcome {
  const refusal = getRefusalFromError(error);
  if (refusal)
    return refusal.code === "busy" || refusal.code === "forbidden"
      ? { state: "waiting", detail: refusal.detail }
      : giveUp(queued, refusal.detail);
  const { code } = error as NodeJS.ErrnoException;
  return code === undefined || PERMANENT_ERROR_CODES.includes(code)
    ? giveUp(queued, `The note cannot be written: ${describeFileError(error)}.`)
    : { state: "waiting", detail: `The vault cannot be written: ${describeFileError(error)}.` };
}
