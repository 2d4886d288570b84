import { and, desc, eq, gt, not, sql, type SQL } from "drizzle-orm";
import { cachedStatement, type Db, inJsonList } from "@/db/queries";
import { noteWrites, WHERE_PENDING_EXCEPT_INTAKE_LOG, WHERE_WRITE_UNFINISHED } from "@/db/schema";
import { SENSITIVITIES, type Sensitivity } from "@/lib/domain/grants/sensitivity";
import { VAULT_STREAM } from "@/lib/domain/history/event";
import { holdsFacts, type NoteWriteAttempt } from "@/lib/domain/notes/edit";
import { fileNameLookupKey } from "@/lib/domain/notes/resolve";
import { maxOnScale, pick, isDeepEqual } from "@/lib/domain/values";
import type { WriteContext } from "../context";
import { recordEvent } from "../history/record";
import { batchRows, noteWriteRows } from "../tables";
import type { NoteWrite } from "./note-writes";

const ROUND_LIMITS = { writes: 600, notes: 60 };

const outboxQueries = cachedStatement((db) => {
  const isNotWaiting = not(inJsonList(noteWrites.nameKey, sql.placeholder("waiting")));
  const writes = (state: "pending" | "undoing", among?: SQL) =>
    db
      .select()
      .from(noteWrites)
      .where(and(WHERE_WRITE_UNFINISHED, eq(noteWrites.state, state), among));
  const earliest = (among?: SQL) => writes("pending", among).orderBy(noteWrites.number);
  return {
    latestUndo: writes("undoing", isNotWaiting).orderBy(desc(noteWrites.number)).limit(1).prepare(),
    all: earliest(isNotWaiting).limit(ROUND_LIMITS.writes).prepare(),
    butEntries: db
      .select()
      .from(noteWrites)
      .where(and(WHERE_PENDING_EXCEPT_INTAKE_LOG, isNotWaiting))
      .orderBy(noteWrites.number)
      .limit(ROUND_LIMITS.writes)
      .prepare(),
    raises: db
      .select({ path: noteWrites.path, edit: noteWrites.edit })
      .from(noteWrites)
      .where(and(WHERE_PENDING_EXCEPT_INTAKE_LOG, eq(noteWrites.action, "sensitivity")))
      .prepare(),
    ofNote: db
      .select()
      .from(noteWrites)
      .where(and(WHERE_WRITE_UNFINISHED, eq(noteWrites.nameKey, sql.placeholder("name"))))
      .orderBy(noteWrites.number)
      .prepare(),
    later: earliest(
      and(
        gt(noteWrites.number, sql.placeholder("after")),
        inJsonList(noteWrites.nameKey, sql.placeholder("names")),
      ),
    ).prepare(),
  };
});

/**
 * Returns the newest note write that is queued to be undone. `waiting` holds the names of notes to skip, because they
 * cannot be written at the moment.
 */
export function nextNoteWriteToUndo(db: Db, waiting: Set<string>): NoteWrite | undefined {
  return outboxQueries(db).latestUndo.get({ waiting: JSON.stringify([...waiting]) });
}

/** Returns, by path, the sensitivity to which queued writes will raise each note. */
export function pendingNoteSensitivityRaises(db: Db): Map<string, Sensitivity> {
  const levels = new Map<string, Sensitivity>();
  for (const { path, edit } of outboxQueries(db).raises.all())
    if (edit?.action === "sensitivity")
      levels.set(path, maxOnScale(SENSITIVITIES, edit.level, levels.get(path) ?? "normal"));
  return levels;
}

/**
 * Queued writes that are applied to one note in a single file write. The temporary file is named after the first
 * write's id.
 */
export type NoteWriteGroup = [NoteWrite, ...NoteWrite[]];

/** Returns the oldest queued writes, in groups, with at most one group for each note name. */
export function nextNoteWriteGroups(db: Db, among: "all" | "butEntries", waiting: Set<string>) {
  const groups = new Map<string, { group: NoteWriteGroup; closed: boolean }>();
  const gather = (write: NoteWrite) => {
    const known = groups.get(write.nameKey);
    if (known) {
      known.closed ||= !canShareWrite(known.group[0], write);
      if (!known.closed) known.group.push(write);
    } else if (groups.size < ROUND_LIMITS.notes || write.attempt)
      groups.set(write.nameKey, { group: [write], closed: false });
  };

  const earliest = outboxQueries(db)[among].all({ waiting: JSON.stringify([...waiting]) });
  earliest.forEach(gather);
  // If the query reached its limit, also fetch the later writes for the notes already chosen, so that each is written
  // once.
  const last = among === "all" ? earliest[ROUND_LIMITS.writes - 1] : undefined;
  if (last)
    outboxQueries(db)
      .later.all({ after: last.number, names: JSON.stringify([...groups.keys()]) })
      .forEach(gather);
  return [...groups.values()].map(({ group }) => group);
}

function canShareWrite(one: NoteWrite, other: NoteWrite) {
  return (
    [one, other].every(({ edit }) => edit?.action === "entry" && !holdsFacts(edit) && !edit.people) &&
    isDeepEqual(pick(one, ["path", "vaultPath", "attempt"]), pick(other, ["path", "vaultPath", "attempt"]))
  );
}

/** Returns true if one of Docket's own writes or undos left the note with this digest. */
export function isNoteVersionByDocket(db: Db, { nameKey: name }: NoteWrite, version: string) {
  return noteWriteRows
    .allBy(db, "nameKey", name)
    .some(({ attempt }) => attempt?.after === version || attempt?.left === version);
}

/**
 * Returns the digest of the version whose sensitivity a note goes back to when a write is undone: the one before the
 * first of its facts. Undefined if another write still needs the level, or if somebody has edited the note since and
 * may have relied on it.
 */
export function findVersionBeforeRaise(db: Db, undone: NoteWrite): string | undefined {
  const made = noteWriteRows
    .allBy(db, "nameKey", undone.nameKey)
    .filter(({ path, attempt }) => path === undone.path && attempt)
    .sort((a, b) => a.number - b.number);
  const own = new Set(made.flatMap(({ attempt }) => [attempt?.after, attempt?.left]));
  const lastEdit = made.findLastIndex(({ attempt }) => !own.has(attempt?.before ?? ""));
  const raises = made.slice(Math.max(0, lastEdit)).filter(({ edit }) => edit && "level" in edit);
  const isLast = raises.every(({ id, state }) => id === undone.id || state === "undone");
  return (isLast && raises.some(({ id }) => id === undone.id) && raises[0]?.attempt?.before) || undefined;
}

/** Returns a note's queued writes and undos, oldest first. */
export function listUnfinishedWrites(db: Db, path: string): NoteWrite[] {
  return outboxQueries(db)
    .ofNote.all({ name: fileNameLookupKey(path) })
    .filter((write) => write.path === path);
}

/** A write that is being undone while its batch stands is one that a correction has found to be wrong. */
export function wasTakenBackByCorrection(db: Db, { batchId }: NoteWrite): boolean {
  return batchId !== null && batchRows.findBy(db, "id", batchId)?.undoneAt === null;
}

/** Returns the queued writes for a note that have not been started. */
function unstartedWritesFor(db: Db, path: string) {
  return listUnfinishedWrites(db, path).filter(({ state, attempt }) => state === "pending" && !attempt);
}

export function hasQueuedNoteWrites(db: Db, path: string) {
  return unstartedWritesFor(db, path).length > 0;
}

/** Points a note's unstarted writes at its new path after the note has moved. */
export function redirectQueuedNoteWrites({ db }: WriteContext, from: string, to: string) {
  for (const { id, action } of unstartedWritesFor(db, from))
    if (action !== "create") noteWriteRows.update(db, id, { path: to, nameKey: fileNameLookupKey(to) });
}

/** Call this before the note is touched, so that after a crash the files show whether it was written. */
export function recordNoteWriteAttempt({ db }: WriteContext, id: string, attempt: NoteWriteAttempt | null) {
  noteWriteRows.update(db, id, {
    attempt,
    ...(attempt && { path: attempt.path, nameKey: fileNameLookupKey(attempt.path) }),
  });
}

export interface NoteWriteOutcome {
  /** `waiting` means that the write stays queued, with the cause in `detail`. */
  state: "written" | "failed" | "undone" | "kept" | "waiting";
  detail?: string;
}

/** Stores the outcome of a group of note writes. The group was one file write, so it records one event. */
export function recordNoteWriteOutcome(
  tx: WriteContext,
  group: NoteWriteGroup,
  { state, detail }: NoteWriteOutcome,
) {
  if (state === "waiting") {
    for (const { id } of group.filter((write) => write.detail !== detail)) {
      noteWriteRows.update(tx.db, id, { detail: detail ?? null });
      tx.trace.transientChange = "highly_restricted";
    }
    return;
  }
  for (const { id } of group) noteWriteRows.update(tx.db, id, { state, detail: detail ?? null });
  const { id, cardId, action, path } = noteWriteRows.get(tx.db, group[0].id);
  recordEvent(tx, cardId ?? VAULT_STREAM, `note.${state}`, {
    reason: detail,
    data: { writeId: id, action, path },
  });
}
