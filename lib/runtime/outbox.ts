import { setImmediate as breathe } from "node:timers/promises";
import { refusalIn } from "@/lib/domain/decision";
import type { Entry, NoteEdit } from "@/lib/domain/notes/edit";
import { nameKey } from "@/lib/domain/notes/resolve";
import type { Ledger } from "@/lib/ledger/ledger";
import { asDocket } from "@/lib/ledger/write";
import { sqliteCode } from "@/lib/ledger/faults";
import { noteOwnWrite } from "@/lib/ledger/packets/staleness";
import { messageRows, noteWriteRows } from "@/lib/ledger/tables";
import { caseUrlsOf } from "@/lib/ledger/vault/cards-of-note";
import type { NoteWrite } from "@/lib/ledger/vault/note-writes";
import {
  type Group,
  isAwaited,
  isOwnVersion,
  nextRound,
  nextUndo,
  recordAttempt,
  recordOutcome,
  type WriteOutcome,
} from "@/lib/ledger/vault/outbox";
import type { OpenVault } from "@/vault-adapter/open-vault";
import { causeOf } from "@/vault-adapter/stats";
import {
  abandon,
  commit,
  isPrepared,
  prepare,
  retract,
  syncFolders,
  syncHidden,
  takeBack,
} from "@/vault-adapter/write/files";
import { copiesIn } from "./copies";
import type { Home } from "./home";
import type { OwnedHost } from "./host";

/** How often a note may be changed under a write before it is given up. */
const TRIES = 5;

/** How long entries are gathered while a long run of items comes in. */
const GATHER_MS = 60_000;

/** Gives the function that carries out every queued write and undo. It never rejects. */
export function createOutbox(ledger: Ledger, host: OwnedHost, home: Home): Ledger["runOutbox"] {
  const versions = copiesIn(home.noteVersions);
  const tries = new Map<string, number>();
  const inLedger = asDocket.bind(null, ledger);

  function editOf(group: Group): NoteEdit {
    const [{ id, edit, messageId }] = group;
    if (!edit) return JSON.parse(host.edits.get(id) ?? "") as NoteEdit;
    if (edit.action === "entry") return entryOf(group);
    return messageId ? { ...edit, text: host.texts.get(messageId) ?? "" } : edit;
  }

  /** Many entries for one note are made in one go, or a busy person's note would be rewritten for each. */
  function entryOf(group: Group): Entry {
    const lines = group.flatMap(({ edit }) => (edit?.action === "entry" ? edit.lines : []));
    return { action: "entry", lines, urls: caseUrlsOf(ledger, group[0].path) };
  }

  /** Gives the outcome if the step fails through the write's own fault. Any other fault leaves it queued. */
  function guarded(
    open: OpenVault,
    queued: NoteWrite,
    step: () => WriteOutcome | undefined,
  ): WriteOutcome | undefined {
    const state = queued.state === "undoing" ? "kept" : "failed";
    if (queued.vaultPath !== open.place.root)
      return { state, detail: "Docket has been given another vault since." };
    try {
      return step();
    } catch (error) {
      const refusal = refusalIn(error);
      if (
        refusal?.code === "ledger_unavailable" ||
        sqliteCode(error).startsWith("SQLITE") ||
        !open.vault.isAvailable()
      )
        throw error;
      return { state, detail: refusal?.detail ?? `The note could not be written: ${causeOf(error)}.` };
    }
  }

  /** Each step is taken for all the notes before the next, so that they share its waits for the disk. */
  function writeRound(open: OpenVault, groups: Group[], unindexed: string[]): string[] {
    const { place, vault } = open;
    const justTaken = new Set(unindexed.map(nameKey));
    const tools = {
      versions,
      isTaken: (name: string) => justTaken.has(nameKey(name)) || vault.resolve(name, "") !== undefined,
    };
    const jobs = groups.map((group) => {
      const [{ id, path, attempt, edit }] = group;
      const before = edit ? undefined : vault.read(path);
      const job = { group, id, attempt, before, outcome: undefined as WriteOutcome | undefined };
      job.outcome = guarded(open, group[0], () => {
        if (attempt) return isPrepared(place, id, attempt.path) ? undefined : { state: "written" };
        job.attempt = prepare(place, id, path, editOf(group), { ...tools, shared: group.length > 1 });
        return undefined;
      });
      return job;
    });
    for (const job of jobs) {
      const { id, attempt, group } = job;
      // One that was prepared before a crash is synced already.
      if (attempt && !group[0].attempt)
        job.outcome = guarded(open, group[0], () => {
          syncHidden(place, id, attempt.path);
          return undefined;
        });
    }
    const under = jobs.flatMap(({ attempt, outcome }, index) =>
      attempt && !outcome ? { attempt, job: jobs[index] as (typeof jobs)[number] } : [],
    );
    const paths = under.map(({ attempt }) => attempt.path);
    syncFolders(place, paths);
    inLedger((tx) =>
      under.forEach(({ job, attempt }) => job.group.forEach(({ id }) => recordAttempt(tx, id, attempt))),
    );

    for (const { job, attempt } of under)
      job.outcome = guarded(open, job.group[0], () => {
        if (commit(place, job.id, attempt)) return { state: "written" };
        tries.set(job.id, (tries.get(job.id) ?? 0) + 1);
        return tries.get(job.id) === TRIES
          ? { state: "failed", detail: "Something else kept changing the note." }
          : undefined;
      });
    syncFolders(place, paths);

    inLedger((tx) => {
      for (const { group, before, outcome } of jobs) {
        const after = before && outcome?.state === "written" ? vault.read(before.path) : undefined;
        if (before && after) noteOwnWrite(tx, group[0].createdBy, before, after);
        if (outcome?.state !== "written") for (const { id } of group) recordAttempt(tx, id, null);
        if (outcome) recordOutcome(tx, group, outcome);
      }
    });
    // Only now: a record whose hidden file is gone says that the write was made.
    for (const { job, attempt } of under)
      if (job.outcome?.state !== "written") abandon(place, job.id, attempt.path);
    for (const {
      id,
      group: [{ messageId, edit }],
      outcome,
    } of jobs) {
      if (outcome && !edit) host.edits.remove(id);
      if (outcome?.state === "written" && messageId) host.texts.remove(messageId);
      if (outcome) tries.delete(id);
    }
    return jobs.flatMap(({ attempt }) => attempt?.path ?? []);
  }

  function undo(open: OpenVault, queued: NoteWrite): string[] {
    const { id, attempt, edit } = queued;
    let left: string | undefined;
    const outcome = guarded(open, queued, () => {
      if (queued.action === "create" && isAwaited(ledger.db, queued.path))
        return { state: "kept", detail: "Later items have lines for the note, so it was left as it is." };
      if (attempt && takeBack(open.place, id, attempt, versions)) return { state: "undone" };
      // Later batches may have added to the same Log. Their lines stay, and so does any note that the owner has edited.
      const isOwn = (digest: string) => isOwnVersion(ledger.db, queued, digest);
      left =
        attempt && edit?.action === "entry"
          ? retract(open.place, id, attempt.path, entryOf([queued]), isOwn)
          : undefined;
      return left ? { state: "undone" } : undefined;
    });
    inLedger((tx) => {
      if (attempt && left) recordAttempt(tx, id, { ...attempt, left });
      recordOutcome(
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

  /** Each round is written while the index takes in the one before. */
  async function drain(among: Parameters<typeof nextRound>[1]): Promise<void> {
    let last: { paths: string[]; indexed?: Promise<void> } = { paths: [] };
    for (;;) {
      const open = host.openVault();
      // Until the server listens, a link to a case would lack its start.
      if (!open?.vault.isAvailable() || host.origin() === "") return;
      const undoing = nextUndo(ledger.db);
      const groups = undoing ? [] : nextRound(ledger.db, among);
      if (!undoing && groups.length === 0) return among === "all" ? last.indexed : undefined;
      // Only a whole index knows which names are taken.
      if (groups.some(([{ action }]) => action === "create") && !open.vault.isIndexed()) {
        await open.vault.refresh([""]);
        if (open.vault.isIndexed()) continue;
        return;
      }
      const paths = undoing ? undo(open, undoing) : writeRound(open, groups, last.paths);
      await last.indexed;
      const indexed = open.vault.refresh(paths);
      last = { paths: undoing ? [] : paths, ...(open.vault.isIndexed() && { indexed }) };
      // A name that an undo has freed must leave the index before it can be used again.
      await (undoing ? last.indexed : breathe());
    }
  }

  let running = Promise.resolve();
  let gathering: NodeJS.Timeout | undefined;
  return function run(entries) {
    if (entries === "gather") gathering ??= setTimeout(() => void run("write"), GATHER_MS).unref();
    if (entries === "write") {
      clearTimeout(gathering);
      gathering = undefined;
    }
    const among = gathering ? "butEntries" : "all";
    return (running = running
      .then(() => drain(among))
      .catch((error: unknown) => {
        if (!refusalIn(error)) ledger.faults.explain(error);
      }));
  };
}

/** Text that was staged for a change that was then refused. Called at the start, when no request is under way. */
export function discardStrays({ db, host: { edits, texts } }: Ledger): void {
  for (const id of edits.ids()) if (noteWriteRows.findBy(db, "id", id)?.state !== "pending") edits.remove(id);
  for (const id of texts.ids()) if (!messageRows.findBy(db, "id", id)) texts.remove(id);
}
