import { eq, inArray, or, sql } from "drizzle-orm";
import { cachedStatement, inJsonList } from "@/db/queries";
import { linkedNotes, noteLinks } from "@/db/schema";
import { INPUT_LIMITS } from "@/lib/contracts/limits";
import type { NoteFingerprint } from "@/lib/domain/notes/note";
import { rewriteMovedWikilinks } from "@/lib/domain/notes/summary-links";
import { distinct, isDeepEqual } from "@/lib/domain/values";
import type { Card } from "@/lib/domain/work/card";
import { noteNameFromPath } from "@/lib/domain/work/note-ref";
import { changeCase, changeTask } from "../cards/change";
import type { ReadContext, WriteContext } from "../context";
import { changeMessage, listCaseMessages } from "../intake/messages";
import { caseRows, taskRows } from "../tables";
import { redirectQueuedNoteWrites } from "./outbox";

type LinkedNoteRow = typeof linkedNotes.$inferSelect;

/** A linked note whose state in the vault's index differs from what the ledger has recorded. */
export interface LinkedNoteChange {
  linked: LinkedNoteRow;
  now: NoteFingerprint | undefined;
  movedTo: string | undefined;
}

/**
 * Finds linked notes that have changed, moved or gone missing. `new` checks only links that were just made. Any other
 * call also looks again for notes that went missing earlier.
 */
export function detectLinkedNoteChanges(
  { db, vault }: ReadContext,
  changed: string[] | "all" | "new",
): LinkedNoteChange[] {
  if (!vault?.isIndexed()) return [];
  const among = or(
    inArray(linkedNotes.state, changed === "new" ? ["new"] : ["new", "missing"]),
    Array.isArray(changed) ? inJsonList(linkedNotes.path, changed) : undefined,
  );
  const rows = db
    .select()
    .from(linkedNotes)
    .where(changed === "all" ? undefined : among)
    .all();
  return rows.flatMap((linked) => {
    const { path, state, identity, digest } = linked;
    const now = vault.fingerprint(path);
    const movedTo = now || identity === null ? undefined : vault.findByFingerprint({ identity, digest });
    const known = now
      ? state === "present" && linked.sensitivity !== null && isDeepEqual(now, { identity, digest })
      : state === "missing" && movedTo === undefined;
    return known ? [] : [{ linked, now, movedTo }];
  });
}

const updateLinkedNoteStatement = cachedStatement((db) =>
  db
    .update(linkedNotes)
    .set({
      state: sql`${sql.placeholder("state")}`,
      identity: sql`${sql.placeholder("identity")}`,
      digest: sql`${sql.placeholder("digest")}`,
      sensitivity: sql`${sql.placeholder("sensitivity")}`,
    })
    .where(eq(linkedNotes.path, sql.placeholder("path")))
    .prepare(),
);

export function applyLinkedNoteChanges(tx: WriteContext, sightings: LinkedNoteChange[]): object {
  for (const { linked, now, movedTo } of sightings) {
    const sensitivity = tx.vault?.indexedSensitivityOf(movedTo ?? linked.path) ?? linked.sensitivity;
    if (movedTo === undefined)
      updateLinkedNoteStatement(tx.db).run({
        ...linked,
        ...now,
        sensitivity,
        state: now ? "present" : "missing",
      });
    else {
      updateLinksToMovedNote(tx, linked.path, movedTo);
      redirectQueuedNoteWrites(tx, linked.path, movedTo);
      tx.db.delete(linkedNotes).where(eq(linkedNotes.path, linked.path)).run();
      // Record the new fingerprint now, in case the note moves again before the next check.
      tx.db
        .update(linkedNotes)
        .set({ state: "present", sensitivity, ...tx.vault?.fingerprint(movedTo) })
        .where(eq(linkedNotes.path, movedTo))
        .run();
    }
  }
  return {};
}

function updateLinksToMovedNote(tx: WriteContext, from: string, to: string): void {
  const target =
    tx.vault?.resolve(noteNameFromPath(to), "") === to ? noteNameFromPath(to) : to.replace(/\.md$/i, "");
  const moved = <T extends { path: string }>(link: T): T =>
    link.path === from ? { ...link, path: to } : link;
  const patchFor = (card: Card) => ({
    noteRefs: distinct(card.noteRefs.map(moved)),
    summary: rewriteMovedWikilinks(card.summary, from, target),
  });
  const renamed = (path: string | null) => (path === from ? to : path);
  const reason = "A linked note was moved";

  for (const { cardId } of tx.db.select().from(noteLinks).where(eq(noteLinks.path, from)).all()) {
    const task = taskRows.findBy(tx.db, "id", cardId);
    if (task)
      changeTask(
        tx,
        task,
        { ...patchFor(task), trackedLine: task.trackedLine && moved(task.trackedLine) },
        { type: "task.edited", reason },
      );
    else {
      const card = caseRows.get(tx.db, cardId);
      for (const message of listCaseMessages(tx, cardId, INPUT_LIMITS.page))
        changeMessage(tx, message, {
          sourceNote: renamed(message.sourceNote),
          entityNotes: message.entityNotes.map((path) => renamed(path) ?? path),
        });
      changeCase(tx, card, patchFor(card), { type: "case.edited", reason });
    }
  }
}
