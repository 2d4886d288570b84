import type { Stats } from "node:fs";
import { datedIn } from "@/lib/domain/notes/dated";
import { describeProperties, textsWithin } from "@/lib/domain/notes/properties";
import { folderOf, nameKey } from "@/lib/domain/notes/resolve";
import { kindOfEntity } from "@/lib/domain/routing/entity";
import { fold } from "@/lib/domain/search/terms";
import { isNotePath, noteName } from "@/lib/domain/work/note-ref";
import type { Statements } from "@/lib/search/cache-file";
import { addText, removeText } from "@/lib/search/full-text";
import { digestOfNote, NOTE_BYTES, readNote } from "../read-note";
import { type Entry, stampOfEntry } from "../walk";
import { type Facts, rankOf, tagKey } from "./schema";
import { keyOf } from "./seen";

/** `searchable` is off for a check alone, which reads no text. */
export function storeEntry(query: Statements, entry: Entry, searchable: boolean): void {
  const stats = "stats" in entry ? entry.stats : undefined;
  const note =
    "file" in entry && isNotePath(entry.path) ? readNote(entry.path, entry.file, entry.stats) : undefined;
  const { lastInsertRowid } = query(
    "insert into files values (null, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
  ).run(
    entry.path,
    stats ? nameKey(entry.path) : "",
    Number(note !== undefined),
    stampOfEntry(entry),
    note && stats && identityOf(stats),
    // Empty notes are all alike, so their content says nothing about where one went.
    note && stats?.size ? note.digest : null,
    rankOf(note?.sensitivity ?? "normal"),
    note?.modifiedAt,
    note && fold([entry.path.slice(0, -3), ...note.aliases].join("\n")),
    "problem" in entry ? entry.problem : note?.problem?.detail,
    Number(note !== undefined && kindOfEntity(note.properties) !== undefined),
    keyOf(entry.path),
  );
  if (!note) return;
  query("update tally set notes = notes + 1 where rowid = 1").run();

  const id = Number(lastInsertRowid);
  const { body, ...facts } = note;
  // After the body, so that a snippet shows a property only when that is where the match is.
  const properties = describeProperties(note.properties);
  query("insert into contents values (?, ?, ?)").run(
    id,
    JSON.stringify(facts),
    searchable ? [body, ...properties].join("\n") : "",
  );
  for (const [name, target] of mentionsIn(facts))
    query("insert or ignore into mentions values (?, ?, ?)").run(name, id, target);
  for (const dated of datedIn(note))
    query("insert or ignore into dated values (:kind, :field, :day, :id, :line, :text)").run({
      ...dated,
      id,
    });
  const around = [folderOf(note.path), ...textsWithin(note.properties)].join("\n");
  if (searchable) addText(query, id, [noteName(note.path), ...note.aliases], `${around}\n${body}`);
}

/** The watcher also reports Docket's own writes, which are in the index by then. */
export function isStored(query: Statements, entry: Entry): boolean {
  if (!("file" in entry) || entry.stats.size > NOTE_BYTES) return false;
  const digest = query<string | null>("select digest from files where path = ? and stamp = ?")
    .pluck()
    .get(entry.path, stampOfEntry(entry));
  return typeof digest === "string" && digest === digestOfNote(entry.file);
}

export function forgetFile(query: Statements, id: number): void {
  query("delete from files where id = ?").run(id);
  const gone = query<{ facts: string }>("delete from contents where id = ? returning facts").get(id);
  if (!gone) return;
  query("update tally set notes = notes - 1 where rowid = 1").run();
  for (const [name] of mentionsIn(JSON.parse(gone.facts) as Facts))
    query("delete from mentions where name = ? and source = ?").run(name, id);
  query("delete from dated where source = ?").run(id);
  removeText(query, id);
}

/** Outlasts a rename. The time of birth tells a file from a later one that was given its number. */
export function identityOf({ ino, birthtimeMs, mtimeMs }: Stats): string {
  return `${ino}:${birthtimeMs || mtimeMs}`;
}

function mentionsIn({ links, tags }: Facts): [string, string][] {
  return [
    ...links
      .filter(({ target }) => target !== "")
      .map(({ target }): [string, string] => [nameKey(target), target]),
    ...tags.map((tag): [string, string] => [tagKey(tag), ""]),
  ];
}
