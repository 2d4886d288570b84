import { maySeeNoteAtPath } from "@/lib/domain/grants/visibility";
import { learnFact, listNowFacts, reverseNowChange } from "@/lib/domain/notes/now";
import { findTopSection } from "@/lib/domain/notes/sections";
import type { ReadContext } from "../context";
import type { NoteWrite } from "./note-writes";
import { listUnfinishedWrites } from "./outbox";
import { redactNote } from "./redact-note";

/** Returns the lines of a note's Now that a step may replace, as they will be once the outbox is empty. */
export function listNowLines(ctx: ReadContext, path: string): string[] {
  return listNowFacts(readNow(ctx, path));
}

/** Returns the text under a note's Now, as it will be once the outbox is empty. */
export function readNow(ctx: ReadContext, path: string): string {
  const found = ctx.vault?.read(path);
  const note = found && redactNote(ctx, found);
  const section = note && findTopSection(note.headings, "Now");
  const lines = section
    ? note.body.split("\n").slice(section.heading.line + 1 - note.bodyLine, section.end - note.bodyLine)
    : [];

  const writes = listUnfinishedWrites(ctx.db, path).filter((write) => maySeeWrite(ctx, write));
  const changesOf = (wanted: NoteWrite["state"]) =>
    writes.flatMap(({ state, edit }) =>
      state === wanted && edit?.action === "entry" ? edit.lines.flatMap(({ changes = [] }) => changes) : [],
    );
  // The outbox makes the undos first, newest first.
  return [...changesOf("undoing").reverse().map(reverseNowChange), ...changesOf("pending")].reduce(
    (text, change) => learnFact(text, change).section,
    `${lines.join("\n")}\n`,
  );
}

function maySeeWrite({ actor, vault }: ReadContext, { path, edit }: NoteWrite): boolean {
  const level = (edit?.action === "entry" && edit.level) || vault?.sensitivityOf(path);
  return level !== undefined && maySeeNoteAtPath(actor, path, level);
}
