import { isAscii, isUtf8 } from "node:buffer";
import { compile } from "html-to-text";
import PostalMime, { type Address, type Email } from "postal-mime";
import type { Instant } from "@/lib/domain/agenda/time";
import { bareId } from "@/lib/domain/routing/clean";
import type { Item } from "@/lib/domain/routing/item";
import { distinct } from "@/lib/domain/values";
import { decode, withPlainLineEnds } from "@/lib/text/encoding";
import { isKnownCharset, withWindowsLetters } from "./charsets";
import { digestOf, type Source, unreadable } from "./source";
import { readTime } from "./times";

const htmlToText = compile({
  wordwrap: false,
  limits: { maxInputLength: 2_000_000, maxDepth: 200 },
  formatters: {
    // Without a space, neighbouring cells run into one word.
    cell: (cell, walk, builder) => {
      walk(cell.children, builder);
      builder.addInline(" ");
    },
  },
  selectors: [
    { selector: "img", format: "skip" },
    { selector: "a", options: { hideLinkHrefIfSameAsText: true } },
    ...["h1", "h2", "h3", "h4", "h5", "h6"].map((selector) => ({ selector, options: { uppercase: false } })),
    { selector: "tr", format: "block" },
    ...["td", "th"].map((selector) => ({ selector, format: "cell" })),
  ],
});

const HEADER = /^(?:from|to|subject|date|message-id|received|return-path|mime-version|content-type):/im;

/** `sentAt` is the time on a mailbox's own line, for a message that gives none. */
export async function readMail(stored: Buffer, source: Source, sentAt?: Instant): Promise<Item> {
  // An editor may have saved it with a byte-order mark, or as UTF-16. A mail's own charsets are the parser's matter.
  const isResaved = /^(\xef\xbb\xbf|\xff\xfe|\xfe\xff|[^\0]\0|\0[^\0])/.test(stored.toString("latin1", 0, 3));
  const whole = (isResaved ? Buffer.from(decode(stored)?.text ?? "") : stored).toString("latin1");
  const raw = (
    whole.includes("\n") ? whole.replaceAll("\r\r\n", "\n") : whole.replaceAll("\r", "\n")
  ).replace(/^\s*(?:From [^\s:].*\r?\n)?/, "");
  const [head = ""] = raw.split(/\r?\n\r?\n/, 1);
  const bytes = Buffer.from(raw, "latin1");
  const plain = () => withPlainLineEnds(decode(bytes)?.text ?? "");

  if (!HEADER.test(head)) {
    const text = plain();
    return sentAt && text
      ? { channel: "mail", externalId: digestOf(text), occurredAt: sentAt, text, origin: source.name }
      : unreadable(source, "mail", text ? "It has no mail headers." : "It is empty, or not text.", text);
  }
  try {
    const mail = await parse(bytes);
    return { ...itemOf(mail, source, sentAt), problem: faultIn(raw, head) };
  } catch (error) {
    return unreadable(
      source,
      "mail",
      `The mail could not be taken apart: ${(error as Error).message}.`,
      plain(),
    );
  }
}

/** A mail that was saved again, or sent by a careless program, is not in the charset that it names. */
async function parse(bytes: Buffer): Promise<Email> {
  if (isAscii(bytes)) return PostalMime.parse(bytes);
  if (isUtf8(bytes))
    return PostalMime.parse(bytes.toString().replace(/(charset="?)(?:us-)?ascii/gi, "$1utf-8"));
  const mail = await PostalMime.parse(bytes);
  const namesOnlyUtf8 = !/charset="?(?!"|utf-8)/i.test(bytes.toString("latin1"));
  const isGarbled = namesOnlyUtf8 && (mail.text ?? mail.html)?.includes("\uFFFD");
  return isGarbled ? PostalMime.parse(decode(bytes)?.text ?? bytes) : mail;
}

function itemOf(mail: Email, source: Source, sentAt: Instant | undefined): Item {
  const header = (name: string) => mail.headers.find(({ key }) => key === name)?.value;
  const ids = (text = "") =>
    (text.match(/<[^<>\s]+>/g) ?? text.split(/\s+/).filter((word) => word.includes("@"))).map(bareId);
  const body = mail.text?.trim() ? mail.text : htmlToText(mail.html ?? "");
  const text = withWindowsLetters(withPlainLineEnds(body)).trim();
  const title = mail.subject && withWindowsLetters(mail.subject);
  const [from] = written(mail.from && [mail.from]);
  const date = header("date") ?? "";
  // A clock that was never set says 1970. The last server to pass the mail on knew better.
  const occurredAt = [date, header("received")?.split(";").at(-1)]
    .map((time) => readTime(time, source.timeZone))
    .find((time) => time && time > "1971");
  const attachments = mail.attachments.flatMap(({ filename, related }) =>
    filename && !related ? withWindowsLetters(filename) : [],
  );

  return {
    channel: "mail",
    externalId: ids(mail.messageId)[0] ?? digestOf([from, date, title, text].join("\n")),
    occurredAt: occurredAt ?? sentAt ?? source.modifiedAt,
    title,
    text,
    from,
    to: distinct(written([...(mail.to ?? []), ...(mail.cc ?? [])])).slice(0, 1000),
    threadId: header("x-gm-thrid"),
    inReplyTo: ids(mail.inReplyTo)[0],
    references: ids(mail.references).slice(0, 1000),
    ...(isBulk(header) && { bulk: true }),
    ...(attachments.length > 0 && { attachments: attachments.slice(0, 1000) }),
    origin: source.name,
  };
}

function written(addresses: Address[] = []): string[] {
  return addresses
    .flatMap((entry) => entry.group ?? [entry])
    .map(({ name, address }) =>
      name ? `${/[,;:<>@]/.test(name) ? `"${name.replaceAll('"', "")}"` : name} <${address}>` : address,
    )
    .filter(Boolean)
    .map(withWindowsLetters);
}

/** A discussion list carries people's own mail, so a list that can be posted to is not bulk. */
function isBulk(header: (name: string) => string | undefined): boolean {
  const isMailing = header("list-unsubscribe") !== undefined || /bulk|junk/i.test(header("precedence") ?? "");
  return (
    (isMailing && !header("list-post")?.includes("mailto:")) ||
    !/^(no)?$/i.test(header("auto-submitted") ?? "")
  );
}

/** The parser is forgiving, and would hand on a damaged mail as if it were whole. */
function faultIn(raw: string, head: string): string | undefined {
  const typesIn = (text: string) =>
    (text.match(/^content-type:.*(?:\r?\n[ \t].*){0,20}/gim) ?? []).slice(0, 50);
  // The charset of an attached file does not matter, since the file is not read.
  const charset = typesIn(raw)
    .filter((type) => /^content-type:\s*text\/(?:plain|html)/i.test(type) && !/\bname\*?=/i.test(type))
    .map((type) => /charset="?([^";\s]+)/i.exec(type)?.[1])
    .find((name) => name && !isKnownCharset(name));
  if (charset) return `It is in a character set that Docket does not know, "${charset}".`;

  const [type = ""] = typesIn(head);
  const [, quoted, bare] =
    (/multipart\//i.test(type) && /boundary=(?:"([^"]+)"|([^;\s]+))/i.exec(type)) || [];
  const boundary = quoted ?? bare;
  const isCutOff = boundary
    ? !raw.includes(`--${boundary}--`)
    : head.length === raw.length && !raw.endsWith("\n");
  return isCutOff ? "The mail is cut off before its end." : undefined;
}
