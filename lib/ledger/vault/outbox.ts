import { and, asc, desc, eq } from "drizzle-orm";
import { type Db, prepared } from "@/db/rows";
import { noteWrites, UNFINISHED } from "@/db/schema";
import { VAULT_STREAM } from "@/lib/domain/history/event";
import type { Attempt } from "@/lib/domain/notes/edit";
import { nameKey } from "@/lib/domain/notes/resolve";
import { pick, same } from "@/lib/domain/values";
import type { Writing } from "../context";
import { record } from "../history/record";
import { noteWriteRows } from "../tables";
import type { NoteWrite } from "./note-writes";

const ROUND = { writes: 600, notes: 60 };

const unfinished = prepared((db, state: "pending" | "undoing") =>
  db
    .select()
    .from(noteWrites)
    .where(and(UNFINISHED, eq(noteWrites.state, state)))
    .orderBy(state === "pending" ? asc(noteWrites.number) : desc(noteWrites.number))
    .limit(state === "pending" ? ROUND.writes : 1)
    .prepare(),
);

/** Undoing goes first, from the latest back. */
export function nextUndo(db: Db): NoteWrite | undefined {
  return unfinished(db, "undoing").get();
}

/** Writes that are made to one note in one go. The hidden file is named for the first. */
export type Group = [NoteWrite, ...NoteWrite[]];

/** The earliest writes, no two groups of which touch one name. */
export function nextRound(db: Db): Group[] {
  const groups = new Map<string, { group: Group; closed: boolean }>();
  for (const write of unfinished(db, "pending").all()) {
    const known = groups.get(write.nameKey);
    if (!known) {
      // A full round takes no more notes, but still the later lines for those that it has.
      if (groups.size < ROUND.notes || write.attempt)
        groups.set(write.nameKey, { group: [write], closed: false });
      continue;
    }
    const [first] = known.group;
    const isAlike =
      [first, write].every(({ edit }) => edit?.action === "entry") &&
      same(pick(first, ["path", "vaultPath", "attempt"]), pick(write, ["path", "vaultPath", "attempt"]));
    known.closed ||= !isAlike;
    if (!known.closed) known.group.push(write);
  }
  return [...groups.values()].map(({ group }) => group);
}

/** Whether Docket itself left the note as that version. */
export function isOwnVersion(db: Db, { nameKey: name }: NoteWrite, version: string): boolean {
  return noteWriteRows
    .allBy(db, "nameKey", name)
    .some(({ attempt }) => attempt?.after === version || attempt?.left === version);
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

export function recordOutcome(tx: Writing, id: string, { state, detail }: WriteOutcome): void {
  noteWriteRows.update(tx.db, id, { state, detail: detail ?? null });
  const { cardId, action, path } = noteWriteRows.get(tx.db, id);
  record(tx, cardId ?? VAULT_STREAM, `note.${state}`, {
    reason: detail,
    data: { writeId: id, action, path },
  });
}
