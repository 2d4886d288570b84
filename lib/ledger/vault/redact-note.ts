import { type MentionVisibility, redactHiddenMentions } from "@/lib/domain/notes/redact-mentions";
import type { Note } from "@/lib/domain/notes/note";
import { parseCasesProperty, collectNestedStrings } from "@/lib/domain/notes/properties";
import { findVisibleCardName } from "../cards/find";
import type { ReadContext } from "../context";
import { maySeeAllNotes } from "./hidden-links";

/** Returns a note's text without the references that Docket wrote to sources and cards that the reader may not see. */
export function redactNoteText(ctx: ReadContext, text: string, path = ""): string {
  if (maySeeAllNotes(ctx)) return text;
  const follows: MentionVisibility = {
    source: (target) => ctx.vault?.resolve(target, path) !== undefined,
    card: (ref) => findVisibleCardName(ctx, ref) !== undefined,
  };
  return redactHiddenMentions(text, follows);
}

export function redactNote(ctx: ReadContext, note: Note): Note {
  if (maySeeAllNotes(ctx)) return note;
  const body = redactNoteText(ctx, note.body, note.path);
  const lines = body.split("\n");
  const { cases, ...others } = note.properties;
  const listed = parseCasesProperty(note.properties);
  const shown = collectNestedStrings(cases).filter((_, at) => findVisibleCardName(ctx, listed?.[at] ?? ""));
  return {
    ...note,
    body,
    links: note.links.filter(({ line }) => lines[line - note.bodyLine] !== ""),
    properties: !listed ? note.properties : shown.length > 0 ? { ...note.properties, cases: shown } : others,
  };
}
