import { accept, type Decision, refuseField } from "@/lib/domain/decision";
import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import type { NoteContent } from "@/lib/domain/notes/note";
import { parseCasesProperty } from "@/lib/domain/notes/properties";
import { isAtLeastOnScale, isDeepEqual } from "@/lib/domain/values";
import { decodeTextBytes, normaliseLineEndings } from "@/lib/text/encoding";
import { parseMarkdownBody } from "../parse/blocks";
import { parseNote, parseFrontmatterOnly } from "../parse/parse-note";
import { MAX_NOTE_BYTES } from "../read-note";
import { findSensitivityPropertyName, type LineSplice, type SplicedEdit, editToLineSplice } from "./splices";

const EDIT_BY_HAND_HINT = "Change the note in your editor instead.";

/**
 * Returns the largest note that an edit may be applied to. Raising sensitivity has no limit, because a source note can
 * be as large as an email and must still be hidden when its case is.
 */
export function maxNoteBytesForEdit({ action }: { action: string }): number {
  return action === "sensitivity" ? Infinity : MAX_NOTE_BYTES;
}

/**
 * Changes one part of a note. New lines use the file's own line endings and encoding, and the rest of the file is left
 * exactly as it was.
 */
export function applySplice(bytes: Buffer, edit: SplicedEdit): Decision<Buffer> {
  const decoded = bytes.length > maxNoteBytesForEdit(edit) ? undefined : decodeTextBytes(bytes);
  if (!decoded)
    return refuseField("path", "That note is not text, or is over the limit of 5 MB.", EDIT_BY_HAND_HINT);

  const read = (text: string) =>
    (["cases", "people", "sensitivity"].includes(edit.action) ? parseFrontmatterOnly : parseNote)(
      normaliseLineEndings(text),
    );
  const before = read(decoded.text);
  if (edit.action === "sensitivity" && isAtLeastOnScale(SENSITIVITIES, before.sensitivity, edit.level))
    return accept(bytes);
  if (edit.action === "cases" && "cases" in before.properties && !parseCasesProperty(before.properties))
    return refuseField(
      "path",
      'That note already uses the property "cases" for something else.',
      EDIT_BY_HAND_HINT,
    );

  const raw = decoded.text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
  const splice = editToLineSplice(
    raw.map((line) => line.replace(/[\r\n]+$/, "")),
    before,
    edit,
  );
  if (splice.remove + splice.lines.length === 0) return accept(bytes);
  const text = spliceLines(raw, splice);
  const problem = findUnintendedChange(before, read(text), edit, splice);
  if (problem) return refuseField("text", `The note was left as it is: ${problem}.`, EDIT_BY_HAND_HINT);

  const encoded = decoded.encode(text);
  return encoded
    ? accept(encoded)
    : refuseField(
        "text",
        "That note's encoding cannot hold every character of the text.",
        "Save the note as UTF-8 first.",
      );
}

function spliceLines(raw: string[], { at, remove, lines }: LineSplice): string {
  const near = [remove > 0 ? raw[at + remove - 2] : "", raw[Math.min(at, raw.length) - 2] ?? raw[0]];
  const lineEnd = /\r\n?|\n/.exec(near.join(" "))?.[0] ?? "\n";
  const head = raw.slice(0, at - 1).join("");
  const tail = raw.slice(at - 1 + remove).join("");
  const opening = head === "" || /[\r\n]$/.test(head) ? "" : lineEnd;
  return head + opening + lines.map((line) => line + lineEnd).join("") + tail;
}

/**
 * Compares a note before and after an edit, and describes any unintended change. An unclosed code fence or unusual
 * YAML can make correct lines change the meaning of the rest of the note.
 */
function findUnintendedChange(
  before: NoteContent,
  after: NoteContent,
  edit: SplicedEdit,
  { at, remove, lines }: LineSplice,
): string | undefined {
  if (edit.action === "cases" || edit.action === "people") {
    const set = edit.action === "cases" ? { cases: edit.urls } : { people: edit.links };
    const kept = !before.problem && isDeepEqual(after.properties, { ...before.properties, ...set });
    return kept ? undefined : "its properties are not a plain list that one more can be added to";
  }
  if (edit.action === "sensitivity")
    return isDeepEqual(after.properties, {
      ...before.properties,
      [findSensitivityPropertyName(before)]: edit.level,
    })
      ? undefined
      : "its properties are not a plain list in which one can be set";
  if (after.sensitivity !== before.sensitivity) return "the text would be read as its sensitivity";
  const outside = (length: number) => (found: { line: number }) =>
    found.line < at || found.line >= at + length;
  const rest = (note: NoteContent, length: number) => ({
    properties: note.properties,
    found: [note.headings, note.taskLines].map((all) => all.filter(outside(length)).map(({ text }) => text)),
  });
  // A test heading is appended after the new lines. If it is not parsed as a heading, a code fence or comment is still
  // open.
  const upToEnd = after.body.split("\n", at + lines.length - after.bodyLine).join("\n");
  const closed = parseMarkdownBody(`${upToEnd}\n\n# end`).headings.at(-1)?.text === "end";
  const sections = (note: NoteContent) => note.headings.filter(({ level }) => level <= 2).length;
  const added = lines.includes(edit.action === "now" || edit.action === "fact" ? "## Now" : "## Log") ? 1 : 0;
  const isIntact =
    closed &&
    isDeepEqual(rest(before, remove), rest(after, lines.length)) &&
    after.taskLines.every(outside(lines.length)) &&
    sections(after) <= sections(before) + added;
  return isIntact
    ? undefined
    : "an unclosed code fence or comment, in the note or the text, would hide part of it";
}
