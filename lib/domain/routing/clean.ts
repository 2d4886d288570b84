import type { Instant } from "../agenda/time";
import { maskSecrets } from "../authority/secrets";
import { clip } from "../text";
import type { Item } from "./item";
import { ITEM_WORDS } from "./rule";

type Offered = Omit<Item, "externalId" | "occurredAt" | "to"> &
  Partial<Pick<Item, "externalId" | "occurredAt">> & { to?: string | string[] };

const BYTES = { title: 500, line: 1000 };
const MOST_LISTED = 100;
const TITLE_WORDS = 9;

/** The item as it is stored: storable, within bounds, and with its secrets masked. `digest` stands in for an id that it lacks. */
export function cleanItem(offered: Offered, now: Instant, digest: (text: string) => string): Item {
  const text = maskSecrets(storable(offered.text).replace(/\r\n?/g, "\n")).trim();
  const line = (said: string | undefined, bytes = BYTES.line) =>
    clip(
      maskSecrets(storable(said ?? ""))
        .replace(/\s+/g, " ")
        .trim(),
      bytes,
    ) || undefined;
  const lines = (said: string[] = []) =>
    said.length > 0 ? said.slice(0, MOST_LISTED).flatMap((one) => line(one) ?? []) : undefined;
  // Two ids that differ only in what cleaning would remove must stay two.
  const id = (said: string | undefined) =>
    said?.trim() && line(said) !== said.trim() ? digest(said) : line(said);

  const { channel, event } = offered;
  const item = {
    channel,
    externalId:
      id(offered.externalId) ??
      digest(JSON.stringify([offered.title, offered.from, offered.occurredAt, text])),
    occurredAt: offered.occurredAt ?? now,
    title: line(offered.title, BYTES.title),
    text,
    from: line(offered.from),
    to: lines([offered.to ?? []].flat()),
    threadId: id(offered.threadId),
    inReplyTo: id(offered.inReplyTo),
    references: lines(offered.references),
    bulk: offered.bulk,
    attachments: lines(offered.attachments),
    speakers: lines(offered.speakers),
    origin: line(offered.origin),
    problem: line(offered.problem),
  };
  if (channel !== "calendar")
    return {
      ...item,
      problem: item.problem ?? (text || item.title || item.attachments ? undefined : "It is empty."),
    };
  const plain = { uid: item.externalId, sequence: 0, cancelled: false, start: item.occurredAt };
  return {
    ...item,
    event: event ? { ...event, uid: id(event.uid) ?? item.externalId, place: line(event.place) } : plain,
  };
}

function storable(text: string): string {
  return text.replaceAll("\0", "").replace(/\p{Surrogate}/gu, "\uFFFD");
}

/** Its own, or else its first words. */
export function titleOf({ title, text, origin, channel, problem }: Item): string {
  if (title ?? (problem && origin)) return title ?? origin ?? "";
  const [sentence = ""] = text
    .slice(0, 400)
    .replace(/^[#>*\s-]+/, "")
    .split(/(?<=[.!?])\s|[\n。]/, 1);
  const words = sentence.split(/\s+/).filter(Boolean);
  const start = clip(
    words
      .slice(0, TITLE_WORDS)
      .join(" ")
      .replace(/[,.;:]$/, ""),
    100,
  );
  return start
    ? start + (words.length > TITLE_WORDS ? "…" : "")
    : (origin ?? ITEM_WORDS[channel].replace(/^a/, "A"));
}

/** Mail programs write a Message-ID with and without its brackets. */
export function bareId(id: string): string {
  return id.replace(/^<(.*)>$/, "$1");
}

/**
 * What makes two items the same. A calendar event that has changed is a new item for the same appointment,
 * and one that could not be read must not keep out a good copy.
 */
export function keyOfItem(item: Item, digest: (text: string) => string): string {
  const { externalId, event, problem, title, text, to } = item;
  if (problem) return `${bareId(externalId)}\nunread`;
  return event ? `${externalId}\n${digest(JSON.stringify([event, title, text, to]))}` : bareId(externalId);
}
