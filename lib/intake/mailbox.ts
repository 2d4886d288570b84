import { LIMITS } from "@/lib/contracts/limits";
import type { Item } from "@/lib/domain/routing/item";
import { readMail } from "./mail";
import { type Source, unreadable } from "./source";
import { readTime } from "./times";

type Chunks = AsyncIterable<Buffer> | Iterable<Buffer>;

/** Stricter than "From ", since not every program escapes a body line that starts so. */
const SEPARATOR =
  /^(?:\xef\xbb\xbf)?From .{0,200}? (?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? ((?:\w{3} +\d\d?|\d\d? \w{3} \d{4}) +\d\d?:\d\d(?::\d\d)?(?: +(?:[A-Z]{1,5}|[+-]?\d{4})){0,3})(?: remote from \S+)?\s*$/;
const LONGEST_LINE = 64 * 1024;

export interface Stored {
  bytes: Buffer;
  /** The date on its separator, as it is written. */
  date: string | undefined;
  tooLarge: boolean;
}

export async function* readMailbox(chunks: Chunks, source: Source): AsyncGenerator<Item> {
  let count = 0;
  for await (const { bytes, date = "", tooLarge } of splitMailbox(asBytes(chunks))) {
    count++;
    // Some programs put the year between the time and its zone.
    const sentAt = readTime(date.replace(/(\S+:\d\d) +(\d{4}) /, "$2 $1 "), "UTC");
    const item = await readMail(bytes, source, sentAt);
    yield tooLarge ? { ...item, problem: "The mail is over the limit of 25 MB." } : item;
  }
  if (count === 0) yield unreadable(source, "mail", "The mailbox is empty.");
}

/** Holds one message at a time, and no more of that than the limit. */
export async function* splitMailbox(
  chunks: Chunks,
  limit: number = LIMITS.itemBytes,
): AsyncGenerator<Stored> {
  let message = { lines: [] as string[], size: 0, date: undefined as string | undefined };
  const finished = (): Stored[] => {
    const { lines, size, date } = message;
    // The blank line before a separator belongs to the mailbox.
    const text = lines.join("").replace(/(?<=\n)\r?\n$/, "");
    return date === undefined && text.trim() === ""
      ? []
      : [{ bytes: Buffer.from(text, "latin1"), date, tooLarge: size > limit }];
  };

  // A very long line comes in pieces, and only the first of them starts it.
  let isWithinLine = false;
  for await (const lines of linesOf(chunks))
    for (const line of lines) {
      const mayBeMarked: boolean = !isWithinLine && line.includes("From ");
      isWithinLine = !/[\r\n]/.test(line.slice(-1));
      const date = mayBeMarked && line.length < 400 ? SEPARATOR.exec(line)?.[1] : undefined;
      if (date !== undefined) {
        yield* finished();
        message = { lines: [], size: 0, date: date.trim() };
      } else if ((message.size += line.length) <= limit)
        message.lines.push(mayBeMarked ? line.replace(/^>(?=>*From )/, "") : line);
    }
  yield* finished();
}

async function* linesOf(chunks: Chunks): AsyncGenerator<string[]> {
  let rest = "";
  for await (const chunk of chunks) {
    const lines = (rest + chunk.toString("latin1")).split(/(?<=\n)|(?<=\r)(?=[^\n])/);
    const last = lines.at(-1) ?? "";
    rest = last.endsWith("\n") || last.length > LONGEST_LINE ? "" : (lines.pop() ?? "");
    yield lines;
  }
  yield [rest];
}

/** One that an editor saved as UTF-16 is turned back into bytes that have lines. */
async function* asBytes(chunks: Chunks): AsyncGenerator<Buffer> {
  let decoder: TextDecoder | null | undefined;
  let held: Buffer = Buffer.alloc(0);
  for await (const next of chunks) {
    const chunk = held.length > 0 ? Buffer.concat([held, next]) : next;
    // It takes two bytes to tell.
    held = decoder === undefined && chunk.length < 2 ? chunk : Buffer.alloc(0);
    if (held === chunk) continue;
    const start = chunk.toString("hex", 0, 2);
    if (decoder === undefined)
      decoder = /^(fffe|4600)/.test(start)
        ? new TextDecoder("utf-16le")
        : /^(feff|0046)/.test(start)
          ? new TextDecoder("utf-16be")
          : null;
    yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
  }
  yield held;
}
