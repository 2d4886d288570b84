import { isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import path from "node:path";
import { LIMITS } from "@/lib/contracts/limits";
import type { IntakeChannel, Item } from "@/lib/domain/routing/item";
import { decode, withPlainLineEnds } from "@/lib/text/encoding";
import { readCalendar } from "./calendar";
import { readCaptions } from "./captions";
import { readMail } from "./mail";
import { readMailbox } from "./mailbox";
import { readTranscripts } from "./openwhispr";
import { type Source, unreadable } from "./source";
import { readJsonTranscripts, readTranscript } from "./transcript";

// Outside formats in, plain items out. Whatever cannot be read comes out as an item with a problem.

type Options = Pick<Source, "timeZone" | "channel">;
type Reader = (bytes: Buffer, source: Source) => Item[] | Promise<Item[]>;

const COLOUR_CODES = /\x1b\[[\d;]*m/g;

const asText =
  (channel: IntakeChannel, read: (text: string, source: Source) => Item[]): Reader =>
  (bytes, source) => {
    const text = decode(bytes)?.text;
    if (text === undefined) return [unreadable(source, channel, "It is not text.")];
    // Two returns are one line end that was converted twice.
    return read(withPlainLineEnds(text.replaceAll("\r\r\n", "\n")).replace(COLOUR_CODES, ""), source);
  };

/** A calendar's long lines are folded by the byte, so a fold can be in the middle of a letter. */
function withWholeLetters(bytes: Buffer): Buffer {
  const joined = Buffer.from(bytes.toString("latin1").replace(/\r?\n[ \t](?=[\x80-\xbf])/g, ""), "latin1");
  return isUtf8(joined) ? joined : bytes;
}

const READERS: Record<string, Reader> = {
  ".eml": async (bytes, source) => [await readMail(bytes, source)],
  ".ics": (bytes, source) => asText("calendar", readCalendar)(withWholeLetters(bytes), source),
  ".vtt": asText("meeting", readCaptions),
  ".srt": asText("meeting", readCaptions),
  ".txt": asText("voice", readTranscript),
  ".md": asText("voice", readTranscript),
  ".json": asText("voice", readJsonTranscripts),
};

/** A file, or all that is in a folder. */
export async function* readPath(file: string, options: Options): AsyncGenerator<Item> {
  const name = path.basename(file);
  const ending = path.extname(name).toLowerCase();
  let source: Source = { ...options, name, modifiedAt: new Date().toISOString() };
  try {
    const stats = await stat(file);
    source = { ...source, modifiedAt: stats.mtime.toISOString() };
    if (stats.isDirectory()) {
      const entries = (await readdir(file, { withFileTypes: true })).filter(
        (entry) => !entry.name.startsWith(".") && !entry.isSymbolicLink(),
      );
      // Apple Mail exports a mailbox as a folder with the real one inside, and SQLite keeps files beside a database.
      const wanted = entries
        .map((entry) => entry.name)
        .filter((inner) => ending !== ".mbox" || inner !== "table_of_contents")
        .filter((inner) => !/\.(db|sqlite3?)-(wal|shm|journal)$/i.test(inner));
      for (const inner of wanted.sort()) yield* readPath(path.join(file, inner), options);
    } else if (!stats.isFile()) yield unreadable(source, "capture", "It is not a file.");
    else if (isMailbox(name)) yield* readMailbox(createReadStream(file), source);
    else if (/^\.(db|sqlite3?)$/.test(ending)) yield* readDatabase(file, source);
    else if (stats.size > LIMITS.itemBytes)
      yield unreadable(source, "capture", "It is over the limit of 25 MB.");
    else yield* readBytes(await readFile(file), source);
  } catch (error) {
    yield failed(source, error);
  }
}

export async function* readBytes(bytes: Buffer, source: Source): AsyncGenerator<Item> {
  const read = READERS[path.extname(source.name).toLowerCase()];
  const known = [...Object.keys(READERS), ".mbox"].join(", ");
  try {
    if (isMailbox(source.name)) yield* readMailbox([bytes], source);
    else if (read) yield* await read(bytes, source);
    else
      yield unreadable(
        source,
        source.channel ?? "capture",
        `Docket cannot read that kind of file. It reads ${known}.`,
      );
  } catch (error) {
    yield failed(source, error);
  }
}

function readDatabase(file: string, source: Source): Item[] {
  try {
    return readTranscripts(file, source);
  } catch (error) {
    return [unreadable(source, "voice", (error as Error).message)];
  }
}

function failed(source: Source, error: unknown): Item {
  return unreadable(source, source.channel ?? "capture", `It could not be read: ${(error as Error).message}`);
}

function isMailbox(name: string): boolean {
  return /(^|\.)mbox$/i.test(name);
}
