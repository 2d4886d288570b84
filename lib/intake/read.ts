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

const asText =
  (channel: IntakeChannel, read: (text: string, source: Source) => Item[]): Reader =>
  (bytes, source) => {
    const text = decode(bytes)?.text;
    return text === undefined
      ? [unreadable(source, channel, "It is not text.")]
      : read(withPlainLineEnds(text), source);
  };

const READERS: Record<string, Reader> = {
  ".eml": async (bytes, source) => [await readMail(bytes, source)],
  ".ics": asText("calendar", readCalendar),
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
      // Apple Mail exports a mailbox as a folder with the real one inside.
      const wanted = entries
        .map((entry) => entry.name)
        .filter((inner) => ending !== ".mbox" || inner !== "table_of_contents");
      for (const inner of wanted.sort()) yield* readPath(path.join(file, inner), options);
    } else if (!stats.isFile()) yield unreadable(source, "capture", "It is not a file.");
    else if (isMailbox(name)) yield* readMailbox(createReadStream(file), source);
    else if (/^\.(db|sqlite3?)$/.test(ending)) yield* readTranscripts(file, options);
    else if (stats.size > LIMITS.itemBytes)
      yield unreadable(source, "capture", "It is over the limit of 25 MB.");
    else yield* readBytes(await readFile(file), source);
  } catch (error) {
    yield unreadable(
      source,
      options.channel ?? "capture",
      `It could not be read: ${(error as Error).message}`,
    );
  }
}

export async function* readBytes(bytes: Buffer, source: Source): AsyncGenerator<Item> {
  if (isMailbox(source.name)) return yield* readMailbox([bytes], source);
  const read = READERS[path.extname(source.name).toLowerCase()];
  const known = [...Object.keys(READERS), ".mbox"].join(", ");
  yield* read
    ? await read(bytes, source)
    : [
        unreadable(
          source,
          source.channel ?? "capture",
          `Docket cannot read that kind of file. It reads ${known}.`,
        ),
      ];
}

function isMailbox(name: string): boolean {
  return /(^|\.)mbox$/i.test(name);
}
