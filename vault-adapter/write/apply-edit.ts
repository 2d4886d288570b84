import { accept, type Decision, refuseField } from "@/lib/domain/decision";
import type { Entry, NoteEdit } from "@/lib/domain/notes/edit";
import type { NoteContent } from "@/lib/domain/notes/note";
import { casesListedIn } from "@/lib/domain/notes/properties";
import { same } from "@/lib/domain/values";
import { decode, withPlainLineEnds } from "@/lib/text/encoding";
import { parseBlocks } from "../parse/blocks";
import { parseProperties, splitFrontmatter } from "../parse/frontmatter";
import { parseNote } from "../parse/parse-note";
import { NOTE_BYTES } from "../read-note";
import { logLine, newNoteText, type Splice, spliceFor } from "./splices";

const BY_HAND = "Change the note in your editor instead.";

/** The file's new bytes. Lines are spliced in with the file's own ends and encoding; nothing is printed again. */
export function applyEdit(bytes: Buffer, edit: NoteEdit): Decision<Buffer> {
  if (edit.action === "create") return accept(Buffer.from(newNoteText(edit)));
  if (edit.action !== "entry") return applySplice(bytes, edit);
  const logged = edit.lines.length > 0 ? applySplice(bytes, edit) : accept(bytes);
  return logged.ok ? accept(withCases(logged.value, edit.urls)) : logged;
}

/** Takes an entry's lines out again. */
export function withoutEntry(bytes: Buffer, { lines, urls }: Entry): Buffer | undefined {
  const decoded = decode(bytes);
  const own = lines.map(logLine);
  const kept = decoded?.text.split(/(?<=\n)/).filter((line) => !own.includes(line.trimEnd()));
  const encoded = kept && decoded?.encode(kept.join(""));
  return encoded && withCases(encoded, urls);
}

/** A note that uses the property for something else still gets its line, and one with no cases gets no empty list. */
function withCases(bytes: Buffer, urls: string[]): Buffer {
  const { properties } = parseProperties(
    splitFrontmatter(withPlainLineEnds(decode(bytes)?.text ?? "")).yaml ?? "",
  );
  const listed = same(properties.cases ?? [], urls)
    ? undefined
    : applySplice(bytes, { action: "cases", urls });
  return listed?.ok ? listed.value : bytes;
}

function applySplice(bytes: Buffer, edit: Exclude<NoteEdit, { action: "create" }>): Decision<Buffer> {
  const decoded = bytes.length > NOTE_BYTES ? undefined : decode(bytes);
  if (!decoded) return refuseField("path", "That note is not text, or is over the limit of 5 MB.", BY_HAND);

  const read = (text: string) => (edit.action === "cases" ? parseHead : parseNote)(withPlainLineEnds(text));
  const before = read(decoded.text);
  if (edit.action === "cases" && "cases" in before.properties && !casesListedIn(before.properties))
    return refuseField("path", 'That note already uses the property "cases" for something else.', BY_HAND);

  const raw = decoded.text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
  const splice = spliceFor(
    raw.map((line) => line.replace(/[\r\n]+$/, "")),
    before,
    edit,
  );
  const text = spliced(raw, splice);
  const harm = harmDone(before, read(text), edit, splice);
  if (harm) return refuseField("text", `The note was left as it is: ${harm}.`, BY_HAND);

  const encoded = decoded.encode(text);
  return encoded
    ? accept(encoded)
    : refuseField(
        "text",
        "That note's encoding cannot hold every character of the text.",
        "Save the note as UTF-8 first.",
      );
}

/** The properties alone, which spares parsing a long Log. */
function parseHead(text: string): NoteContent {
  return parseNote(text.slice(0, text.length - splitFrontmatter(text).body.length));
}

function spliced(raw: string[], { at, remove, lines }: Splice): string {
  const lineEnd = /\r\n?|\n/.exec(raw[Math.min(at, raw.length) - 2] ?? raw[0] ?? "")?.[0] ?? "\n";
  const head = raw.slice(0, at - 1).join("");
  const tail = raw.slice(at - 1 + remove).join("");
  const opening = head === "" || /[\r\n]$/.test(head) ? "" : lineEnd;
  return head + opening + lines.map((line) => line + lineEnd).join("") + tail;
}

/** Reads the result back, since an open code fence or odd YAML can turn right lines into a wrong note. */
function harmDone(
  before: NoteContent,
  after: NoteContent,
  edit: NoteEdit,
  { at, remove, lines }: Splice,
): string | undefined {
  if (edit.action === "cases") {
    const kept = !before.problem && same(after.properties, { ...before.properties, cases: edit.urls });
    return kept ? undefined : "its properties are not a plain list that one more can be added to";
  }
  const outside = (length: number) => (found: { line: number }) =>
    found.line < at || found.line >= at + length;
  const rest = (note: NoteContent, length: number) => ({
    properties: note.properties,
    found: [note.headings, note.taskLines].map((all) => all.filter(outside(length)).map(({ text }) => text)),
  });
  // A heading after the new lines shows whether they, or the note before them, leave a block open.
  const upToEnd = after.body.split("\n", at + lines.length - after.bodyLine).join("\n");
  const closed = parseBlocks(`${upToEnd}\n\n# end`, 1).headings.at(-1)?.text === "end";
  const sections = (note: NoteContent) => note.headings.filter(({ level }) => level <= 2).length;
  const added = lines.includes(edit.action === "now" ? "## Now" : "## Log") ? 1 : 0;
  const sound =
    closed &&
    same(rest(before, remove), rest(after, lines.length)) &&
    after.taskLines.every(outside(lines.length)) &&
    sections(after) <= sections(before) + added;
  return sound
    ? undefined
    : "an unclosed code fence or comment, in the note or the text, would hide part of it";
}
