import { eq, inArray, or, sql } from "drizzle-orm";
import { prepared } from "@/db/rows";
import { linkedNotes, noteLinks } from "@/db/schema";
import { LIMITS } from "@/lib/contracts/limits";
import type { Fingerprint } from "@/lib/domain/notes/note";
import { withLinksMoved } from "@/lib/domain/notes/summary-links";
import { distinct, same } from "@/lib/domain/values";
import type { Card } from "@/lib/domain/work/card";
import { noteName } from "@/lib/domain/work/note-ref";
import { changeCase, changeTask } from "../cards/change";
import type { Reading, Writing } from "../context";
import { changeMessage, messagesOf } from "../intake/messages";
import { caseRows, taskRows } from "../tables";
import { redirectEntries } from "./outbox";

type Linked = typeof linkedNotes.$inferSelect;

/** What the index says of a linked note, where that differs from what is recorded. */
export interface Sighting {
  linked: Linked;
  now: Fingerprint | undefined;
  movedTo: string | undefined;
}

/** `new` looks only at links that were just made. Notes that went missing earlier are looked for after any change. */
export function lookForNotes({ db, vault }: Reading, changed: string[] | "all" | "new"): Sighting[] {
  if (!vault?.isIndexed()) return [];
  const among = or(
    inArray(linkedNotes.state, changed === "new" ? ["new"] : ["new", "missing"]),
    Array.isArray(changed)
      ? sql`${linkedNotes.path} in (select value from json_each(${JSON.stringify(changed)}))`
      : undefined,
  );
  const rows = db
    .select()
    .from(linkedNotes)
    .where(changed === "all" ? undefined : among)
    .all();
  return rows.flatMap((linked) => {
    const { path, state, identity, digest } = linked;
    const now = vault.fingerprint(path);
    const movedTo = now || identity === null ? undefined : vault.find({ identity, digest });
    const known = now
      ? state === "present" && same(now, { identity, digest })
      : state === "missing" && movedTo === undefined;
    return known ? [] : [{ linked, now, movedTo }];
  });
}

const sighted = prepared((db) =>
  db
    .update(linkedNotes)
    .set({
      state: sql`${sql.placeholder("state")}`,
      identity: sql`${sql.placeholder("identity")}`,
      digest: sql`${sql.placeholder("digest")}`,
    })
    .where(eq(linkedNotes.path, sql.placeholder("path")))
    .prepare(),
);

export function followNotes(tx: Writing, sightings: Sighting[]): object {
  for (const { linked, now, movedTo } of sightings) {
    if (movedTo === undefined) sighted(tx.db).run({ ...linked, ...now, state: now ? "present" : "missing" });
    else {
      moveLinks(tx, linked.path, movedTo);
      redirectEntries(tx, linked.path, movedTo);
      tx.db.delete(linkedNotes).where(eq(linkedNotes.path, linked.path)).run();
      // At once, in case the note moves again before the next look.
      tx.db
        .update(linkedNotes)
        .set({ state: "present", ...tx.vault?.fingerprint(movedTo) })
        .where(eq(linkedNotes.path, movedTo))
        .run();
    }
  }
  return {};
}

function moveLinks(tx: Writing, from: string, to: string): void {
  const target = tx.vault?.resolve(noteName(to), "") === to ? noteName(to) : to.replace(/\.md$/i, "");
  const moved = <T extends { path: string }>(link: T): T =>
    link.path === from ? { ...link, path: to } : link;
  const patchFor = (card: Card) => ({
    noteRefs: distinct(card.noteRefs.map(moved)),
    summary: withLinksMoved(card.summary, from, target),
  });
  const renamed = (path: string | null) => (path === from ? to : path);
  const reason = `The note "${from}" was moved`;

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
      for (const message of messagesOf(tx, cardId, LIMITS.page))
        changeMessage(tx, message, {
          sourceNote: renamed(message.sourceNote),
          entityNotes: message.entityNotes.map((path) => renamed(path) ?? path),
        });
      changeCase(tx, card, patchFor(card), { type: "case.edited", reason });
    }
  }
}
