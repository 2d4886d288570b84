import { hash } from "node:crypto";
import { readFileSync, type Stats } from "node:fs";
import type { Note } from "@/lib/domain/notes/note";
import { decodeTextBytes, normaliseLineEndings, NOT_TEXT } from "@/lib/text/encoding";
import { describeFileError, fileChangeStamp, readFileStart } from "./disk";
import { parseNote, unreadableNoteContent, parseNoteWithoutBody } from "./parse/parse-note";

export const MAX_NOTE_BYTES = 5 * 1024 * 1024;

/** Reads and parses a note's file. It never throws: an unreadable note is returned with a `problem` and no text. */
export function readNoteFile(vaultPath: string, file: string, stats: Stats): Note {
  const isLarge = stats.size > MAX_NOTE_BYTES;
  const { text = "", problem } = readText(file, isLarge ? readNoteStart : readFileSync);
  const parse = () =>
    isLarge ? parseNoteWithoutBody(text, "It is over the limit of 5 MB.") : parseNote(text);
  return {
    ...(problem === undefined ? parse() : unreadableNoteContent(problem)),
    path: vaultPath,
    digest: hash("sha256", problem === undefined && !isLarge ? text : String(fileChangeStamp(stats))),
    modifiedAt: stats.mtime.toISOString(),
  };
}

/**
 * Returns the digest that reading this note would give, without the cost of parsing it. Undefined if it is unreadable.
 */
export function hashNoteFile(file: string): string | undefined {
  const { text } = readText(file, readFileSync);
  return text === undefined ? undefined : hash("sha256", text);
}

/** Reads the start of an oversized note, up to the last line ending within the size limit. */
function readNoteStart(file: string): Buffer {
  const start = readFileStart(file, MAX_NOTE_BYTES);
  const lineEnd = start.lastIndexOf("\n");
  // The length is made even, by keeping or dropping the newline byte, so that no UTF-8 or UTF-16 character is cut in
  // half.
  return lineEnd === -1 ? start : start.subarray(0, lineEnd + (lineEnd % 2));
}

function readText(file: string, read: (file: string) => Buffer): { text?: string; problem?: string } {
  try {
    const decoded = decodeTextBytes(read(file));
    return decoded ? { text: normaliseLineEndings(decoded.text) } : { problem: `It is ${NOT_TEXT}.` };
  } catch (error) {
    return { problem: `It could not be read: ${describeFileError(error)}.` };
  }
}
