import type { Item } from "../item";
import { readAddresses } from "./addresses";
import { keyOfName } from "./directory";
import { withoutOrders } from "./orders";

/** A request that comes later than this in a mail is in a log or a pasted document. */
const READ = { usually: 20_000, meeting: 200_000 };
const SIGNATURE_LINES = 14;

const ATTRIBUTION =
  /^(?:On|Le|Am|El|Il|Op|Em) (?=.{0,100}[\d@]).{5,200}?\n?.{0,100}?(?:wrote|écrit|schrieb|escribió|scritto|schreef|escreveu).{0,100}:[ \t]*$/m;
const QUOTED_HEADERS =
  /^(?:-{2,} ?Original Message ?-{2,}|_{10,}[ \t]*$|\*?(?:From|Von|De) ?:.*\n\*?(?:Sent|Date|To|Gesendet|Envoyé) ?:)/im;
const FORWARDED = /^(?:-{2,} ?Forwarded message ?-{2,}|Begin forwarded message:)\s*((?:[\w-]+: .*\n)*)/im;
const SIGNATURE =
  /^(?:-- ?|Sent from my .{1,40}|Get Outlook for .{1,20}|(?:confidentiality notice|disclaimer)\b.*|(?:This|The information in this) (?:e-?mail|message)\b.{0,60}\b(?:confidential|intended).*)$/im;
const SIGN_OFF =
  /^(?:(?:best|kind|warm|many|with)(?: regards| wishes| thanks)?|regards|cheers|thanks(?: again)?|thank you|sincerely|warmly|yours(?: \w+)?|all the best|(?:lots of )?love)[,.!]?$/i;
const GREETING =
  /^(?:hi|hello|hey|dear|good (?:morning|afternoon|evening)|morning)\b((?: (?!can\b|could\b|please\b)[^\s,.!?]{1,20}){0,4}) ?[,!\n]/i;

/** What is said now. */
export interface Said {
  /** Whom a mail greets. */
  greeted: string;
  /** Without quoted reply, greeting, signature, or orders to a machine. */
  text: string;
  /** Whatever was taken for the signature and the footer. */
  below: string;
  forwarded?: { from: string; text: string };
}

// Every part of the planner asks, so each item is read once.
const read = new WeakMap<Item, Said>();

export function saidIn(item: Item): Said {
  const said = read.get(item) ?? readItem(item);
  read.set(item, said);
  return said;
}

/** What its author says, and what they pass on. */
export function bodyOf(item: Item): string {
  const { text, forwarded } = saidIn(item);
  return forwarded ? `${text}\n\n${forwarded.text}`.trim() : text;
}

export function subjectOf({ title = "" }: Item): string {
  return title.replace(/^(?:(?:re|fwd?|aw|wg|sv|urgent)\s*:\s*|\[[^\]]{1,30}\]\s*)+/i, "").trim();
}

export function ownWords(item: Item): string {
  return `${item.title ?? ""}\n${bodyOf(item)}`.trim();
}

function readItem({ channel, text, from = "" }: Item): Said {
  const start = text.slice(0, channel === "meeting" ? READ.meeting : READ.usually).replaceAll("’", "'");
  if (channel !== "mail")
    return { greeted: "", text: channel === "capture" ? start : withoutOrders(start), below: "" };

  const mark = FORWARDED.exec(start);
  const note = start.slice(0, mark?.index);
  // What was forwarded further down a thread is part of the quote.
  if (!mark || ATTRIBUTION.test(note) || QUOTED_HEADERS.test(note)) return readMail(note, from);
  const author = /^From: (.{1,300})/im.exec(mark[1] ?? "")?.[1] ?? "";
  const original = readMail(start.slice(mark.index + mark[0].length), author);
  return { ...readMail(note, from), forwarded: { from: author, text: original.text } };
}

function readMail(text: string, from: string): Said {
  // Below a quote that is marked line by line there may be more of the answer.
  const answer = /^>/m.test(text)
    ? text.replace(ATTRIBUTION, "").replace(/^>.*\n?/gm, "")
    : before(text, ATTRIBUTION);
  const unquoted = before(answer, QUOTED_HEADERS).trim();
  const signed = before(unquoted, SIGNATURE).trim();
  const [greeting = "", greeted = ""] = GREETING.exec(signed) ?? [];
  const lines = signed.slice(greeting.length).trim().split("\n");
  const ending = lines.splice(signatureAt(lines, from));
  const postscript = ending.findIndex((line) => /^P\.?S\b/i.test(line));
  return {
    greeted: greeted.trim(),
    text: withoutOrders([...lines, ...(postscript === -1 ? [] : ending.slice(postscript))].join("\n")).trim(),
    below: ending.join("\n") + unquoted.slice(signed.length),
  };
}

/** The line of the sign-off, or of the sender's name by itself. */
function signatureAt(lines: string[], from: string): number {
  const name = keyOfName(readAddresses(from)[0]?.name ?? "");
  const names = name ? [name, name.split(" ")[0]] : [];
  const at = lines.findIndex((line, index) => {
    if (index === 0 || index < lines.length - SIGNATURE_LINES || line.length > 40) return false;
    if (names.includes(keyOfName(line))) return true;
    // "Thanks!" is no sign-off when a sentence follows it.
    const next = lines.slice(index + 1).find((later) => later.trim()) ?? "";
    return SIGN_OFF.test(line.trim()) && !/\?|\b[Pp]lease\b|(?: \p{Ll}+){3}/u.test(next);
  });
  return at === -1 ? lines.length : at;
}

function before(text: string, mark: RegExp): string {
  return text.slice(0, mark.exec(text)?.index);
}
