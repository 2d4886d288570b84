import { and, asc, desc, eq, type SQL, sql } from "drizzle-orm";
import { type Db, prepared, rowCount } from "@/db/rows";
import { noteWrites, PENDING_BUT_ENTRIES, UNFINISHED } from "@/db/schema";
import { VAULT_STREAM } from "@/lib/domain/history/event";
import type { Attempt } from "@/lib/domain/notes/edit";
import { nameKey } from "@/lib/domain/notes/resolve";
import { pick, same } from "@/lib/domain/values";
import type { Writing } from "../context";
import { record } from "../history/record";
import { noteWriteRows } from "../tables";
import type { NoteWrite } from "./note-writes";

const ROUND = { writes: 600, notes: 60 };

const statements = prepared((db) => {
  const writes = (state: "pending" | "undoing", among?: SQL) =>
    db
      .select()
      .from(noteWrites)
      .where(and(UNFINISHED, eq(noteWrites.state, state), among));
  const earliest = (among?: SQL) => writes("pending", among).orderBy(asc(noteWrites.number));
  return {
    latestUndo: writes("undoing").orderBy(desc(noteWrites.number)).limit(rowCount(1)).prepare(),
    all: earliest().limit(rowCount(ROUND.writes)).prepare(),
    butEntries: db
      .select()
      .from(noteWrites)
      .where(PENDING_BUT_ENTRIES)
      .orderBy(asc(noteWrites.number))
      .limit(rowCount(ROUND.writes))
      .prepare(),
    later: earliest(
      sql`number > ${sql.placeholder("after")} and +name_key in (select value from json_each(${sql.placeholder("names")}))`,
    ).prepare(),
  };
});

/** Undoing goes first, from the latest back. */
export function nextUndo(db: Db): NoteWrite | undefined {
  return statements(db).latestUndo.get();
}

/** Writes that are made to one note in one go. The hidden file is named for the first. */
export type Group = [NoteWrite, ...NoteWrite[]];

/** The earliest writes, no two groups of which touch one name. */
export function nextRound(db: Db, among: "all" | "butEntries"): Group[] {
  const groups = new Map<string, { group: Group; closed: boolean }>();
  const gather = (write: NoteWrite) => {
    const known = groups.get(write.nameKey);
    if (known) {
      known.closed ||= !areAlike(known.group[0], write);
      if (!known.closed) known.group.push(write);
    } else if (groups.size < ROUND.notes || write.attempt)
      groups.set(write.nameKey, { group: [write], closed: false });
  };

  const earliest = statements(db)[among].all();
  earliest.forEach(gather);
  // A full round takes no more notes, but still every later line for those that it has.
  const last = among === "all" ? earliest[ROUND.writes - 1] : undefined;
  if (last)
    statements(db)
      .later.all({ after: last.number, names: JSON.stringify([...groups.keys()]) })
      .forEach(gather);
  return [...groups.values()].map(({ group }) => group);
}

function areAlike(one: NoteWrite, other: NoteWrite): boolean {
  return (
    [one, other].every(({ edit }) => edit?.action === "entry") &&
    same(pick(one, ["path", "vaultPath", "attempt"]), pick(other, ["path", "vaultPath", "attempt"]))
  );
}

/** Whether Docket itself left the note as that version. */
export function isOwnVersion(db: Db, { nameKey: name }: NoteWrite, version: string): boolean {
  return noteWriteRows
    .allBy(db, "nameKey", name)
    .some(({ attempt }) => attempt?.after === version || attempt?.left === version);
}

/** Those that have not been begun. */
function waitingFor(db: Db, path: string): NoteWrite[] {
  return noteWriteRows
    .allBy(db, "nameKey", nameKey(path))
    .filter((write) => write.path === path && write.state === "pending" && !write.attempt);
}

export function isAwaited(db: Db, path: string): boolean {
  return waitingFor(db, path).length > 0;
}

/** Entries that are being gathered follow their note when it is moved. */
export function redirectEntries({ db }: Writing, from: string, to: string): void {
  for (const { id, edit } of waitingFor(db, from))
    if (edit?.action === "entry") noteWriteRows.update(db, id, { path: to, nameKey: nameKey(to) });
}

/** Recorded before the note is touched, so that a crash at any point can be told from the files. */
export function recordAttempt({ db }: Writing, id: string, attempt: Attempt | null): void {
  noteWriteRows.update(db, id, {
    attempt,
    ...(attempt && { path: attempt.path, nameKey: nameKey(attempt.path) }),
  });
}

export interface WriteOutcome {
  state: "written" | "failed" | "undone" | "kept";
  detail?: string;
}

/** A group was one write to the note, and is one event. */
export function recordOutcome(tx: Writing, group: Group, { state, detail }: WriteOutcome): void {
  for (const { id } of group) noteWriteRows.update(tx.db, id, { state, detail: detail ?? null });
  const { id, cardId, action, path } = noteWriteRows.get(tx.db, group[0].id);
  record(tx, cardId ?? VAULT_STREAM, `note.${state}`, {
    reason: detail,
    data: { writeId: id, action, path },
  });
}
