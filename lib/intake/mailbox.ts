import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { INPUT_LIMITS } from "@/lib/contracts/limits";
import type { IntakeItem } from "@/lib/domain/intake/item";
import { parseMailItem } from "./mail";
import { type IntakeFileInfo, createUnreadableItem } from "./source";
import { parseTimestamp } from "@/lib/domain/dates/timestamps";

type Chunks = AsyncIterable<Buffer> | Iterable<Buffer>;

/**
 * Matches an mbox separator line. It requires a date, because not every program escapes body lines that start with
 * "From ".
 */
const SEPARATOR =
  /^(?:\xef\xbb\xbf)?From .{0,200}? (?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? ((?:\w{3} +\d\d?|\d\d? \w{3} \d{4}) +\d\d?:\d\d(?::\d\d)?(?: +(?:[A-Z]{1,5}|[+-]?\d{4})){0,3})(?: remote from \S+)?\s*$/;
const MAX_LINE_LENGTH = 64 * 1024;

interface RawMboxMessage {
  bytes: Buffer;
  /** The date on the message's mbox separator line, unparsed. */
  date: string | undefined;
  tooLarge: boolean;
}

export async function* parseMboxItems(chunks: Chunks, source: IntakeFileInfo): AsyncGenerator<IntakeItem> {
  let count = 0;
  for await (const { bytes, date = "", tooLarge } of splitMboxMessages(convertUtf16ToUtf8(chunks))) {
    count++;
    const sentAt = parseTimestamp(date, "UTC");
    const item = await parseMailItem(bytes, source, sentAt);
    yield tooLarge ? { ...item, problem: "The mail is over the limit of 25 MB." } : item;
  }
  if (count === 0) yield createUnreadableItem(source, "mail", "The mailbox is empty.");
}

/** Only one message is in memory at a time, and it is cut off at `limit` bytes. */
export async function* splitMboxMessages(
  chunks: Chunks,
  limit = INPUT_LIMITS.itemBytes,
): AsyncGenerator<RawMboxMessage> {
  let message = { lines: [] as string[], size: 0, date: undefined as string | undefined };
  const finished = (): RawMboxMessage[] => {
    const { lines, size, date } = message;
    // The blank line before a separator is part of the mbox format and not of the message, so it is removed.
    const text = lines.join("").replace(/(?<=\n)\r?\n$/, "");
    return date === undefined && text.trim() === ""
      ? []
      : [{ bytes: Buffer.from(text, "latin1"), date, tooLarge: size > limit }];
  };

  // A very long line arrives in several pieces, and only the first piece can be a separator.
  let isWithinLine = false;
  for await (const lines of splitIntoLines(chunks))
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

async function* splitIntoLines(chunks: Chunks): AsyncGenerator<string[]> {
  let rest = "";
  for await (const chunk of chunks) {
    const lines = (rest + chunk.toString("latin1")).split(/(?<=\n)|(?<=\r)(?=[^\n])/);
    const last = lines.at(-1) ?? "";
    rest = last.endsWith("\n") || last.length > MAX_LINE_LENGTH ? "" : (lines.pop() ?? "");
    yield lines;
  }
  yield [rest];
}

/**
 * Converts a mailbox that an editor saved as UTF-16 to UTF-8, so that it can be split into lines. Others pass
 * unchanged.
 */
async function* convertUtf16ToUtf8(chunks: Chunks): AsyncGenerator<Buffer> {
  let decoder: TextDecoder | null | undefined;
  let held: Buffer = Buffer.alloc(0);
  for await (const next of chunks) {
    const chunk = held.length > 0 ? Buffer.concat([held, next]) : next;
    // Detecting the encoding takes two bytes, so a shorter first chunk is held back.
    held = decoder === undefined && chunk.length < 2 ? chunk : Buffer.alloc(0);
    if (held === chunk) continue;
    if (decoder === undefined) {
      const encoding = getBOMEncoding(chunk);
      decoder = encoding?.startsWith("utf-16") ? new TextDecoder(encoding) : null;
    }
    yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
  }
  yield held;
}
