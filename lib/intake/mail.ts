import { compile } from "html-to-text";
import PostalMime, { type Address, type Email } from "postal-mime";
import type { Instant } from "@/lib/domain/agenda/time";
import { bareId } from "@/lib/domain/routing/clean";
import type { Item } from "@/lib/domain/routing/item";
import { decode, withPlainLineEnds } from "@/lib/text/encoding";
import { digestOf, type Source, unreadable } from "./source";

const htmlToText = compile({
  wordwrap: false,
  limits: { maxInputLength: 2_000_000, maxDepth: 200 },
  selectors: [
    { selector: "img", format: "skip" },
    { selector: "a", options: { hideLinkHrefIfSameAsText: true } },
    ...["h1", "h2", "h3", "h4", "h5", "h6"].map((selector) => ({ selector, options: { uppercase: false } })),
    { selector: "tr", format: "block" },
  ],
});

const HEADER = /^(?:from|to|subject|date|message-id|received|return-path|mime-version|content-type):/im;

/** `sentAt` is the time on a mailbox's own line, for a message that gives none. */
export async function readMail(stored: Buffer, source: Source, sentAt?: Instant): Promise<Item> {
  // An editor may have saved it with a byte-order mark, or as UTF-16. A mail's own charsets are the parser's matter.
  const isResaved = /^(\xef\xbb\xbf|\xff\xfe|\xfe\xff|[^\0]\0|\0[^\0])/.test(stored.toString("latin1", 0, 3));
  const whole = (isResaved ? Buffer.from(decode(stored)?.text ?? "") : stored).toString("latin1");
  const raw = (whole.includes("\n") ? whole : whole.replaceAll("\r", "\n")).replace(
    /^\s*(?:From \S.*\n)?/,
    "",
  );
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
    const mail = await PostalMime.parse(bytes);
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

function itemOf(mail: Email, source: Source, sentAt: Instant | undefined): Item {
  const header = (name: string) => mail.headers.find(({ key }) => key === name)?.value;
  const ids = (text = "") => (text.match(/<[^<>\s]+>/g) ?? text.match(/\S+@\S+/g) ?? []).map(bareId);
  const text = withPlainLineEnds(mail.text?.trim() ? mail.text : htmlToText(mail.html ?? "")).trim();
  const [from] = written(mail.from && [mail.from]);
  const date = header("date") ?? "";
  const time = Date.parse(/[+-]\d{4}|[A-Z]{1,4}\s*$|\)$/.test(date) ? date : `${date} +0000`);
  const attachments = mail.attachments.flatMap(({ filename, related }) =>
    filename && !related ? filename : [],
  );

  return {
    channel: "mail",
    externalId: ids(mail.messageId)[0] ?? digestOf([from, date, mail.subject, text].join("\n")),
    occurredAt:
      time > 0 && time < Date.UTC(9999, 0) ? new Date(time).toISOString() : (sentAt ?? source.modifiedAt),
    title: mail.subject,
    text,
    from,
    to: written([...(mail.to ?? []), ...(mail.cc ?? [])]).slice(0, 1000),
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
    .map(({ name, address = "" }) =>
      name ? `${/[,;:<>@]/.test(name) ? `"${name.replaceAll('"', "")}"` : name} <${address}>` : address,
    )
    .filter(Boolean);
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
  const types = (raw.match(/^content-type:.*(?:\r?\n[ \t].*)*/gim) ?? []).slice(0, 50);
  const charset = types
    .map((type) => /^content-type:\s*text\/[^]*?charset="?([^";\s]+)/i.exec(type)?.[1])
    .find((name) => name && !isKnownCharset(name));
  if (charset) return `It is in a character set that Docket does not know, "${charset}".`;

  const boundary = /^content-type:\s*multipart\/.*(?:\r?\n[ \t].*)*?.*?boundary=(?:"([^"]+)"|([^;\s]+))/im
    .exec(head)
    ?.slice(1)
    .find(Boolean);
  const isCutOff = boundary
    ? !raw.includes(`--${boundary}--`)
    : head.length === raw.length && !raw.endsWith("\n");
  return isCutOff ? "The mail is cut off before its end." : undefined;
}

function isKnownCharset(name: string): boolean {
  try {
    return Boolean(new TextDecoder(name.replace(/^(?:cp-?|win-?)(125\d)$/i, "windows-$1")));
  } catch {
    return false;
  }
}
