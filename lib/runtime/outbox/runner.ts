import { setImmediate } from "node:timers/promises";
import { getRefusalFromError } from "@/lib/domain/decision";
import type { Ledger } from "@/lib/ledger/ledger";
import { readSettings } from "@/lib/ledger/settings/settings";
import {
  nextNoteWriteGroups,
  nextNoteWriteToUndo,
  pendingNoteSensitivityRaises,
} from "@/lib/ledger/vault/outbox";
import type { HomePaths } from "../home";
import type { ManagedLedgerHost } from "../host";
import { createNoteWriter } from "./writer";

/** How long Log entries stay queued while many items are arriving, so that they can be written together. */
const LOG_ENTRY_DELAY_MS = 60_000;

/** The delay before blocked notes are retried: `least` milliseconds, or `each` per blocked note if that is longer. */
const RETRY_MS = { least: 5000, each: 10 };
/** If at most this many notes are blocked, they are also retried every time that the outbox runs. */
const MAX_RETRIED_EVERY_RUN = 60;

/** Returns the function that applies all queued note writes and undos to the vault. Its promise never rejects. */
export function createNoteOutboxRunner(
  ledger: Ledger,
  host: ManagedLedgerHost,
  home: HomePaths,
): Ledger["runOutbox"] {
  /** The names of the notes whose last write attempt was blocked. */
  const blocked = new Set<string>();
  const writer = createNoteWriter(ledger, home, blocked);

  /** Processes the queue until it is empty. Each round is written while the previous round is being indexed. */
  async function drain(among: "all" | "butEntries"): Promise<void> {
    if (blocked.size <= MAX_RETRIED_EVERY_RUN) blocked.clear();
    let last: { paths: string[]; indexed?: Promise<void> } = { paths: [] };
    for (;;) {
      const open = host.openVault();
      // Wait until the server is listening, because links to cases need its URL.
      if (!open?.vault.isAvailable() || host.origin() === "") return;
      const undoing = nextNoteWriteToUndo(ledger.db, blocked);
      const groups = undoing ? [] : nextNoteWriteGroups(ledger.db, among, blocked);
      if (!undoing && groups.length === 0) return among === "all" ? last.indexed : undefined;
      // Creating a note needs a complete index, to know which names are taken.
      if (groups.some(([{ action }]) => action === "create") && !open.vault.isIndexed()) {
        await open.vault.refresh([""]);
        if (open.vault.isIndexed()) continue;
        return;
      }
      if (undoing) writer.undo(open, undoing);
      const paths = undoing ? [undoing.path] : writer.writeRound(open, groups, last.paths);
      await last.indexed;
      const indexed = open.vault.refresh(paths);
      last = { paths: undoing ? [] : paths, indexed: open.vault.isIndexed() ? indexed : undefined };
      // After an undo, wait for the index, so that a name that the undo freed can be used again.
      await (undoing ? last.indexed : setImmediate());
    }
  }

  let running = Promise.resolve();
  let gathering: NodeJS.Timeout | undefined;
  // Hide a note as soon as a write to raise its sensitivity is queued, however long that write has to wait.
  const hideRaisedNotes = () => {
    if (ledger.db.$client.open && host.vaultFor(readSettings(ledger.db)))
      host.openVault()?.setPendingSensitivities(pendingNoteSensitivityRaises(ledger.db));
  };
  let retry: NodeJS.Timeout | undefined;
  const retryLater = () => {
    const again = () => {
      retry = undefined;
      running = running.then(() => blocked.clear());
      void run();
    };
    retry ??= setTimeout(again, Math.max(RETRY_MS.least, blocked.size * RETRY_MS.each)).unref();
  };

  function run(entries?: "gather" | "write"): Promise<void> {
    if (entries === "gather") gathering ??= setTimeout(() => void run("write"), LOG_ENTRY_DELAY_MS).unref();
    if (entries === "write") {
      clearTimeout(gathering);
      gathering = undefined;
    }
    const among = gathering ? "butEntries" : "all";
    hideRaisedNotes();
    return (running = running
      .then(async () => {
        await drain(among);
        hideRaisedNotes();
        if (blocked.size > 0) retryLater();
      })
      .catch((error: unknown) => {
        if (!getRefusalFromError(error)) ledger.faults.reportError(error);
        retryLater();
      }));
  }

  hideRaisedNotes();
  return run;
}
