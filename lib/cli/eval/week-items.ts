import type { Instant } from "@/lib/domain/agenda/time";
import type { IntakeChannel, IntakeItem } from "@/lib/domain/intake/item";
import { findWeekNote, type WeekNote } from "./week-notes";

export interface Correspondent {
  name: string;
  email: string;
}

export interface WeekItem {
  number: number;
  /** What the week calls it, such as "Mail from Ida". */
  kind: string;
  item: IntakeItem;
  /** The owner hands in their own words. Other people's mail arrives as it would in the drop folder. */
  isOwn: boolean;
  /** The other party to a mail. */
  correspondent?: Correspondent;
  /** The right result, in prose. */
  expected: string;
}

interface WrittenItem extends Pick<WeekItem, "number" | "kind" | "expected"> {
  occurredAt: Instant;
  subject: string | undefined;
  text: string;
}

interface WeekSoFar {
  owner: Correspondent;
  notes: WeekNote[];
  earlier: WeekItem[];
}

const CHANNEL_BY_KIND: Record<string, IntakeChannel> = {
  Voice: "voice",
  Typed: "capture",
  Meeting: "meeting",
};
const FORWARD = /\s*\*\(forwarded from (.+?):?\)\*\s*/gi;
const REPLY_PREFIX = /^(?:re: *)+/i;

export function parseItem({ number, kind, expected, ...written }: WrittenItem, week: WeekSoFar): WeekItem {
  const { occurredAt, subject } = written;
  const externalId = `item-${week.earlier.length + 1}@week.example`;
  const text = written.text
    .replace(FORWARD, "\n\n---------- Forwarded message ----------\nFrom: $1\n\n")
    .trim();
  const channel = CHANNEL_BY_KIND[kind];
  if (channel)
    return {
      number,
      kind,
      expected,
      isOwn: true,
      item: { channel, externalId, occurredAt, title: subject, text },
    };

  const { isOwn, correspondent, isReply } = readMailKind(kind, week);
  const topicOf = (title = "") => title.replace(REPLY_PREFIX, "");
  const answered = week.earlier.findLast(
    (one) =>
      one.correspondent?.email === correspondent.email &&
      (subject ? REPLY_PREFIX.test(subject) || isReply : isReply) &&
      (!subject || topicOf(one.item.title) === topicOf(subject)),
  )?.item;
  const [from, to] = isOwn ? [week.owner, correspondent] : [correspondent, week.owner];
  const item: IntakeItem = {
    channel: "mail",
    externalId,
    occurredAt,
    from: formatAddress(from),
    to: [formatAddress(to)],
    title: answered?.title ? `Re: ${topicOf(answered.title)}` : subject,
    text,
    ...(answered && {
      inReplyTo: answered.externalId,
      references: [...(answered.references ?? []), answered.externalId],
    }),
  };
  return { number, kind, expected, isOwn, correspondent, item };
}

function readMailKind(kind: string, week: WeekSoFar) {
  const [, direction, named = ""] = /^Mail (from|to) (.+)$/.exec(kind) ?? [];
  if (direction)
    return { isOwn: direction === "to", correspondent: findCorrespondent(named, week), isReply: false };

  const [reply, author, form, recipient] =
    /^(?:Her|His|Their|(.+?)['’]s?) (reply|mail)(?: to (.+))?$/.exec(kind) ?? [];
  if (!reply)
    throw new Error(
      `"${kind}" is not one of Voice, Typed, Meeting, Mail from NAME, Mail to NAME, Her reply or NAME's reply.`,
    );
  const isOwn = [week.owner.name, week.owner.name.split(" ")[0]].includes(author);
  const other = isOwn ? recipient : author;
  const correspondent = other
    ? findCorrespondent(other, week)
    : week.earlier.findLast((one) => one.correspondent)?.correspondent;
  if (!correspondent) throw new Error("There is no earlier mail for this to answer.");
  return { isOwn, correspondent, isReply: form === "reply" };
}

/** Somebody whose address is not in the week gets one that is made from their name. */
function findCorrespondent(written: string, { notes, earlier }: WeekSoFar): Correspondent {
  const [, given, email] = /^(.+?) <(\S+@\S+)>$/.exec(written) ?? [];
  if (given && email) return { name: given, email: email.toLowerCase() };
  const note = findWeekNote(notes, written);
  if (note?.properties.email) return { name: note.name, email: note.properties.email };
  const name = note?.name ?? written;
  const seen = earlier.findLast(({ correspondent }) =>
    `${correspondent?.name ?? ""} `.startsWith(`${name} `),
  );
  const label = name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  return seen?.correspondent ?? { name, email: `${label}@${label}.example` };
}

function formatAddress({ name, email }: Correspondent): string {
  return `${/[,;:]/.test(name) ? `"${name}"` : name} <${email}>`;
}
