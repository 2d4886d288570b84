import { and, eq, sql } from "drizzle-orm";
import { prepared } from "@/db/rows";
import { CHASE_ON, noteLinks, tasks, WHERE } from "@/db/schema";
import { LIMITS } from "@/lib/contracts/limits";
import type { AgendaItem } from "@/lib/contracts/views/agenda";
import { BIRTHDAY_LEAD_DAYS, giftDomain, nextBirthday } from "@/lib/domain/agenda/birthday";
import { LAST_DAY } from "@/lib/domain/agenda/days";
import type { Day } from "@/lib/domain/agenda/time";
import { fail, refuseField } from "@/lib/domain/decision";
import { type DatedField, datedIn } from "@/lib/domain/notes/dated";
import type { Note } from "@/lib/domain/notes/note";
import { plain } from "@/lib/domain/search/snippet";
import { clip } from "@/lib/domain/text";
import { taskRef } from "@/lib/domain/work/card";
import { noteName } from "@/lib/domain/work/note-ref";
import { isOpen, type Task } from "@/lib/domain/work/task";
import type { Command, Reading } from "../context";
import { taskRows } from "../tables";
import { addTask } from "../tasks/create-task";
import { viewTask } from "../tasks/task-view";
import { findNote } from "../vault/find";
import { type Focus, focusOf, visible } from "../visibility";
import { NO_ITEMS, type Scope, type Section, sectionOf } from "./section";

// What has a day in the vault. Notes have no domain, so no filter hides these.

export const DATED_WORDS: Record<DatedField, string> = {
  dueOn: "Due",
  plannedOn: "Planned",
  chaseOn: "To chase",
};

const trackedLines = prepared((db, focus: Focus) =>
  db
    .select({ line: tasks.trackedLine })
    .from(tasks)
    .where(and(WHERE.tracking, visible(tasks, focus)))
    .prepare(),
);

const linkedPaths = prepared((db, focus: Focus) =>
  db
    .select({
      path: noteLinks.path,
      status: tasks.status,
      dueOn: tasks.dueOn,
      plannedOn: tasks.plannedOn,
      chaseOn: CHASE_ON,
    })
    .from(noteLinks)
    .crossJoin(tasks)
    .where(
      and(
        sql`${noteLinks.path} in (select value from json_each(${sql.placeholder("paths")}))`,
        eq(tasks.id, noteLinks.cardId),
        sql`+${tasks.status} <> 'cancelled'`,
        visible(tasks, focus),
      ),
    )
    .prepare(),
);

/** Open lines and task notes that no card tracks. */
export function inVault(
  { ctx: { db, vault, actor }, limit, only }: Scope,
  field: DatedField,
  from: Day,
  to: Day,
): Section {
  if (!vault || only) return NO_ITEMS;
  const except = trackedLines(db, focusOf(actor))
    .all()
    .flatMap(({ line }): [string, string][] => (line ? [[line.path, line.text]] : []));
  const lines = vault.dated({ kind: "line", field, from, to, except, limit });
  const notes = vault.dated({ kind: "note", field, from, to }).items;
  const linked = new Set(
    linkedPaths(db, focusOf(actor))
      .all({ paths: JSON.stringify(notes.map(({ path }) => path)) })
      // An open card that only refers to the note would not bring its day back.
      .filter((card) => card[field] || !isOpen(card.status))
      .map(({ path }) => path),
  );
  const untracked = notes.filter(({ path }) => !linked.has(path));

  const items = [...lines.items, ...untracked].sort((a, b) => a.day.localeCompare(b.day)).slice(0, limit);
  return {
    total: lines.total + untracked.length,
    items: items.map(({ path, line, text, day }) => ({
      ...(line > 0
        ? {
            kind: "line",
            id: `${path}:${line}`,
            line,
            title: clip(plain(text) || noteName(path), LIMITS.title),
          }
        : { kind: "note", id: path, title: text }),
      detail: DATED_WORDS[field],
      on: day,
      dated: field,
      livesIn: "vault",
      path,
    })),
  };
}

export function birthdaysBetween({ ctx, only }: Scope, from: Day, to: Day): Section {
  const known = only ? [] : knownBirthdays(ctx);
  const items = known.flatMap(({ path, line, text, day }): AgendaItem[] => {
    const { on, turns } = nextBirthday(day, from);
    if (on > to) return [];
    const gift = giftTaskFor(ctx, path, giftSource(text, on));
    return [
      {
        kind: "birthday",
        id: `${path}:${line}`,
        title: text,
        detail: turns ? `Turns ${turns}` : "Birthday",
        on,
        livesIn: "vault",
        path,
        line,
        ...(gift && { ref: taskRef(gift), taskId: gift.id }),
      },
    ];
  });
  // Somebody can be in the list and have a note as well.
  const each = new Map(
    items
      .sort((a, b) => Number(b.line) - Number(a.line))
      .map((item) => [[item.on, item.title.toLowerCase()].join(" "), item]),
  );
  return sectionOf([...each.keys()].sort().flatMap((key) => each.get(key) ?? []));
}

export const addGiftTask: Command<"addGiftTask", Note> = {
  inspect: (ctx, { path }) => findNote(ctx, path),
  run(tx, { path, line, domain }, note) {
    const { text, day } =
      datedIn(note).find((dated) => dated.kind === "birthday" && dated.line === line) ??
      fail(
        refuseField(
          "line",
          `There is no birthday there in "${path}".`,
          "Use the path and line of a birthday in the catch-up.",
        ),
      );
    const { on } = nextBirthday(day, tx.today);
    const source = giftSource(text, on);
    const gift =
      giftTaskFor(tx, path, source) ??
      addTask(tx, {
        title: clip(`Find a gift for ${text}`, LIMITS.title),
        dueOn: on,
        leadDays: BIRTHDAY_LEAD_DAYS / 2,
        domain: giftDomain(tx.settings.domains, domain),
        sensitivity: note.sensitivity,
        noteRefs: [{ path }],
        sourceRefs: [source],
      });
    return viewTask(tx, gift);
  },
};

function knownBirthdays({ vault }: Reading) {
  return vault?.dated({ kind: "birthday", field: "born", from: "", to: LAST_DAY }).items ?? [];
}

function giftSource(name: string, on: Day): string {
  return `birthday: ${name}, ${on}`;
}

const tasksOfNote = prepared((db, focus: Focus) =>
  db
    .select({ id: tasks.id, sourceRefs: tasks.sourceRefs })
    .from(noteLinks)
    .crossJoin(tasks)
    .where(
      and(
        eq(noteLinks.path, sql.placeholder("path")),
        eq(tasks.id, noteLinks.cardId),
        sql`+${tasks.status} <> 'cancelled'`,
        visible(tasks, focus),
      ),
    )
    .prepare(),
);

function giftTaskFor({ db, actor }: Reading, path: string, source: string): Task | undefined {
  const found = tasksOfNote(db, focusOf(actor))
    .all({ path })
    .find(({ sourceRefs }) => sourceRefs.includes(source));
  return found && taskRows.get(db, found.id);
}
