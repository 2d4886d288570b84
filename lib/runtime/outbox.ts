import { setImmediate as breathe } from "node:timers/promises";
import { throwRefusal, getRefusalFromError, refuse } from "@/lib/domain/decision";
import { type IntakeLogEdit, type NoteEdit, visibilityForNameClashes } from "@/lib/domain/notes/edit";
import { fileNameLookupKey } from "@/lib/domain/notes/resolve";
import { noteNameFromPath } from "@/lib/domain/work/note-ref";
import type { Ledger } from "@/lib/ledger/ledger";
import { readSettings } from "@/lib/ledger/settings/settings";
import { writeAsSystem } from "@/lib/ledger/write";
import { getErrorCode } from "@/lib/ledger/faults";
import { updatePacketBaselineAfterWrite } from "@/lib/ledger/packets/staleness";
import { messageRows, noteWriteRows } from "@/lib/ledger/tables";
import { caseUrlsForNote } from "@/lib/ledger/vault/cards-of-note";
import type { NoteWrite } from "@/lib/ledger/vault/note-writes";
import {
  type NoteWriteGroup,
  hasQueuedNoteWrites,
  isNoteVersionByDocket,
  nextNoteWriteGroups,
  nextNoteWriteToUndo,
  pendingNoteSensitivityRaises,
  recordNoteWriteAttempt,
  recordNoteWriteOutcome,
  type NoteWriteOutcome,
} from "@/lib/ledger/vault/outbox";
import type { VaultHandle } from "@/vault-adapter/open-vault";
import { describeFileError } from "@/vault-adapter/stats";
import {
  prepareNoteWrite,
  retractLogEntry,
  revertNoteWrite,
  type NoteVersionStore,
} from "@/vault-adapter/write/files";
import {
  discardStagedFiles,
  commitNoteWrite,
  isNoteUnchanged,
  recoverInterruptedWrite,
  fsyncNoteFolders,
  fsyncStagedFiles,
} from "@/vault-adapter/write/journal";
import { createContentAddressedStore } from "./content-store";
import type { HomePaths } from "./home";
import type { ManagedLedgerHost } from "./host";
import { abandonedWriteOutcome, noteWriteOutcomeForError } from "./write-faults";

/** How many times a write is tried, if another program keeps changing the note, before it is marked as failed. */
const MAX_WRITE_ATTEMPTS = 5;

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
  const versions = createNoteVersionStore(home);
  /** The names of the notes whose last write attempt was blocked. */
  const waiting = new Set<string>();
  const tries = new Map<string, number>();
  const inLedger = writeAsSystem.bind(null, ledger);

  function editOf(group: NoteWriteGroup): NoteEdit {
    const [{ id, edit, messageId }] = group;
    if (!edit) return JSON.parse(host.pendingEdits.get(id) ?? "") as NoteEdit;
    if (edit.action === "entry") return entryOf(group);
    return messageId && edit.action === "create"
      ? { ...edit, text: host.messageTexts.get(messageId) ?? "" }
      : edit;
  }

  /** Merges a group's Log entries into one edit, so that a busy person's note is not rewritten for every entry. */
  function entryOf(group: NoteWriteGroup): IntakeLogEdit {
    const lines = group.flatMap(({ edit }) => (edit?.action === "entry" ? edit.lines : []));
    return { action: "entry", lines, urls: caseUrlsForNote(ledger, group[0].path) };
  }

  /**
   * Returns true if a new note's name is in use. A hidden note blocks only its exact path, not its name in other
   * folders.
   */
  function isNameTaken({ vault }: VaultHandle, edit: NoteEdit, path: string, unindexed: string[]): boolean {
    if (edit.action !== "create") return false;
    const visibility = edit.visibility ?? visibilityForNameClashes(edit.properties.sensitivity);
    const seen = vault.withVisibility(visibility, readSettings(ledger.db).folderRules);
    return (
      unindexed.some((other) => fileNameLookupKey(other) === fileNameLookupKey(path) && seen.read(other)) ||
      (seen.resolve(noteNameFromPath(path), "") ?? vault.resolve(`/${path}`, "")) !== undefined
    );
  }

  /**
   * Runs one step of a note write, and converts an error to the write's outcome. A ledger error or an unavailable
   * vault is rethrown, which ends the outbox run.
   */
  function guarded(
    open: VaultHandle,
    queued: NoteWrite,
    step: () => NoteWriteOutcome | undefined,
  ): NoteWriteOutcome | undefined {
    if (queued.vaultPath !== open.place.root)
      return abandonedWriteOutcome(queued, "Docket has been given another vault since.");
    try {
      return step();
    } catch (error) {
      const refusal = getRefusalFromError(error);
      if (
        refusal?.code === "ledger_unavailable" ||
        getErrorCode(error).startsWith("SQLITE") ||
        !open.vault.isAvailable()
      )
        throw error;
      const outcome = noteWriteOutcomeForError(queued, error);
      if (outcome.state === "waiting") waiting.add(queued.nameKey);
      return outcome;
    }
  }

  /**
   * Writes a round of notes and returns their paths. Each step is done for all the notes before the next, so that they
   * share the waits for disk syncs.
   */
  function writeRound(open: VaultHandle, groups: NoteWriteGroup[], unindexed: string[]): string[] {
    const { place, vault } = open;
    const jobs = groups.map((group) => {
      const [{ id, path, attempt, edit }] = group;
      const before = edit ? undefined : vault.read(path);
      const job = { group, id, attempt, before, outcome: undefined as NoteWriteOutcome | undefined };
      job.outcome = guarded(open, group[0], () => {
        if (attempt)
          return recoverInterruptedWrite(place, id, attempt.path) ? { state: "written" } : undefined;
        const wanted = editOf(group);
        const isTaken = (candidate: string) => isNameTaken(open, wanted, candidate, unindexed);
        job.attempt = prepareNoteWrite(place, id, path, wanted, {
          versions,
          isTaken,
          shared: group.length > 1,
        });
        return undefined;
      });
      return job;
    });
    for (const job of jobs) {
      const { id, attempt, group } = job;
      // A write that was prepared before a crash has already been synced.
      if (attempt && !group[0].attempt)
        job.outcome = guarded(open, group[0], () => {
          fsyncStagedFiles(place, id, attempt.path);
          return undefined;
        });
    }
    const under = jobs.flatMap(({ attempt, outcome }, index) =>
      attempt && !outcome ? { attempt, job: jobs[index] as (typeof jobs)[number] } : [],
    );
    const paths = under.map(({ attempt }) => attempt.path);
    fsyncNoteFolders(place, paths);
    inLedger((tx) =>
      under.forEach(({ job, attempt }) =>
        job.group.forEach(({ id }) => recordNoteWriteAttempt(tx, id, attempt)),
      ),
    );

    for (const { job, attempt } of under)
      job.outcome = guarded(open, job.group[0], () => {
        if (commitNoteWrite(place, job.id, attempt)) return { state: "written" };
        tries.set(job.id, (tries.get(job.id) ?? 0) + 1);
        return tries.get(job.id) === MAX_WRITE_ATTEMPTS
          ? { state: "failed", detail: "Something else kept changing the note." }
          : undefined;
      });
    fsyncNoteFolders(place, paths);

    // A write that stopped halfway keeps its attempt record and temporary files, which the next try uses to repair the
    // note.
    const dropped = jobs.filter(
      ({ attempt, outcome }) =>
        outcome?.state !== "written" &&
        !(outcome?.state === "waiting" && attempt && !isNoteUnchanged(place, attempt)),
    );
    inLedger((tx) => {
      for (const { group, attempt } of dropped)
        if (attempt) for (const { id } of group) recordNoteWriteAttempt(tx, id, null);
      for (const { group, before, outcome } of jobs) {
        const after = before && outcome?.state === "written" ? vault.read(before.path) : undefined;
        if (before && after) updatePacketBaselineAfterWrite(tx, group[0].createdBy, before, after);
        if (outcome) recordNoteWriteOutcome(tx, group, outcome);
      }
    });
    // Delete temporary files only after clearing the attempt records. A record without its file means that the write
    // was made.
    for (const { id, attempt } of dropped) if (attempt) discardStagedFiles(place, id, attempt.path);
    for (const {
      id,
      group: [{ messageId, edit }],
      outcome,
    } of jobs) {
      if (outcome?.state === "waiting") continue;
      if (outcome && !edit) host.pendingEdits.remove(id);
      if (outcome?.state === "written" && messageId) host.messageTexts.remove(messageId);
      if (outcome) tries.delete(id);
    }
    return jobs.flatMap(({ attempt }) => attempt?.path ?? []);
  }

  function undo(open: VaultHandle, queued: NoteWrite): string[] {
    const { id, attempt, edit } = queued;
    let left: string | undefined;
    const outcome = guarded(open, queued, () => {
      if (queued.action === "create" && hasQueuedNoteWrites(ledger.db, queued.path))
        return { state: "kept", detail: "Later items have lines for the note, so it was left as it is." };
      if (attempt && revertNoteWrite(open.place, id, attempt, versions)) return { state: "undone" };
      // The note has changed since, perhaps because later batches added to its Log, so remove only this write's lines.
      // A note that the owner has edited is left alone.
      const isOwn = (digest: string) => isNoteVersionByDocket(ledger.db, queued, digest);
      left =
        attempt && edit?.action === "entry"
          ? retractLogEntry(open.place, id, attempt.path, entryOf([queued]), isOwn)
          : undefined;
      return left ? { state: "undone" } : undefined;
    });
    inLedger((tx) => {
      if (attempt && left) recordNoteWriteAttempt(tx, id, { ...attempt, left });
      recordNoteWriteOutcome(
        tx,
        [queued],
        outcome ?? {
          state: "kept",
          detail: "The note has been edited or moved since, so it was left as it is.",
        },
      );
    });
    return [queued.path];
  }

  /** Processes the queue until it is empty. Each round is written while the previous round is being indexed. */
  async function drain(among: Parameters<typeof nextNoteWriteGroups>[1]): Promise<void> {
    if (waiting.size <= MAX_RETRIED_EVERY_RUN) waiting.clear();
    let last: { paths: string[]; indexed?: Promise<void> } = { paths: [] };
    for (;;) {
      const open = host.openVault();
      // Wait until the server is listening, because links to cases need its URL.
      if (!open?.vault.isAvailable() || host.origin() === "") return;
      const undoing = nextNoteWriteToUndo(ledger.db, waiting);
      const groups = undoing ? [] : nextNoteWriteGroups(ledger.db, among, waiting);
      if (!undoing && groups.length === 0) return among === "all" ? last.indexed : undefined;
      // Creating a note needs a complete index, to know which names are taken.
      if (groups.some(([{ action }]) => action === "create") && !open.vault.isIndexed()) {
        await open.vault.refresh([""]);
        if (open.vault.isIndexed()) continue;
        return;
      }
      const paths = undoing ? undo(open, undoing) : writeRound(open, groups, last.paths);
      await last.indexed;
      const indexed = open.vault.refresh(paths);
      last = { paths: undoing ? [] : paths, ...(open.vault.isIndexed() && { indexed }) };
      // After an undo, wait for the index, so that a name that the undo freed can be used again.
      await (undoing ? last.indexed : breathe());
    }
  }

  let running = Promise.resolve();
  let gathering: NodeJS.Timeout | undefined;
  // Hide a note as soon as a write to raise its sensitivity is queued, however long that write has to wait.
  const withhold = () => {
    if (ledger.db.$client.open && host.vaultFor(readSettings(ledger.db)))
      host.openVault()?.setPendingSensitivities(pendingNoteSensitivityRaises(ledger.db));
  };
  let retry: NodeJS.Timeout | undefined;
  const retryLater = () => {
    const again = () => {
      retry = undefined;
      running = running.then(() => waiting.clear());
      void run();
    };
    retry ??= setTimeout(again, Math.max(RETRY_MS.least, waiting.size * RETRY_MS.each)).unref();
  };

  function run(entries?: "gather" | "write"): Promise<void> {
    if (entries === "gather") gathering ??= setTimeout(() => void run("write"), LOG_ENTRY_DELAY_MS).unref();
    if (entries === "write") {
      clearTimeout(gathering);
      gathering = undefined;
    }
    const among = gathering ? "butEntries" : "all";
    withhold();
    return (running = running
      .then(async () => {
        await drain(among);
        withhold();
        if (waiting.size > 0) retryLater();
      })
      .catch((error: unknown) => {
        if (!getRefusalFromError(error)) ledger.faults.reportError(error);
        retryLater();
      }));
  }

  withhold();
  return run;
}

/**
 * Returns the store for earlier versions of notes. Its errors are reported as problems with the home folder, not the
 * vault.
 */
function createNoteVersionStore(home: HomePaths): NoteVersionStore {
  const copies = createContentAddressedStore(home.noteVersions);
  const put = (bytes: Buffer) => {
    try {
      return copies.put(bytes);
    } catch (error) {
      const detail = `The note's version before cannot be kept in Docket's home folder: ${describeFileError(error)}.`;
      return throwRefusal(refuse("busy", detail, "Check that folder's free space and permissions."));
    }
  };
  return { ...copies, put };
}

/** Deletes staged text that no queued write or message uses. Call it at startup. */
export function deleteUnusedStagedText({
  db,
  host: { pendingEdits: edits, messageTexts: texts },
}: Ledger): void {
  for (const id of edits.ids()) if (noteWriteRows.findBy(db, "id", id)?.state !== "pending") edits.remove(id);
  for (const id of texts.ids()) if (!messageRows.findBy(db, "id", id)) texts.remove(id);
}
