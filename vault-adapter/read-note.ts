import { hash } from "node:crypto";
import { readFileSync, type Stats } from "node:fs";
import type { Note } from "@/lib/domain/notes/note";
import { decode, withPlainLineEnds } from "@/lib/text/encoding";
import { parseNote, unreadable } from "./parse/parse-note";
import { causeOf, stampOf } from "./stats";

export const NOTE_BYTES = 5 * 1024 * 1024;

/** Never throws: a note that cannot be read is one with a problem and no text. */
export function readNote(vaultPath: string, file: string, stats: Stats): Note {
  const { text = "", problem } =
    stats.size > NOTE_BYTES ? { problem: "It is over the limit of 5 MB." } : readText(file);
  return {
    ...(problem === undefined ? parseNote(text) : unreadable(problem)),
    path: vaultPath,
    digest: hash("sha256", problem === undefined ? text : String(stampOf(stats))),
    modifiedAt: stats.mtime.toISOString(),
  };
}

/** What `readNote` would give as the digest of a readable note, without the cost of parsing it. */
export function digestOfNote(file: string): string | undefined {
  const { text } = readText(file);
  return text === undefined ? undefined : hash("sha256", text);
}

function readText(file: string): { text?: string; problem?: string } {
  try {
    const decoded = decode(readFileSync(file));
    return decoded ? { text: withPlainLineEnds(decoded.text) } : { problem: "It is not text." };
  } catch (error) {
    return { problem: `It could not be read: ${causeOf(error)}.` };
  }
}
