import { parse } from "yaml";
import type { Item } from "@/lib/domain/routing/item";
import { turnsIn } from "@/lib/domain/routing/planner/sentences";
import { distinct } from "@/lib/domain/values";
import { digestOf, type Source, timeOf, titleInName, unreadable } from "./source";
import { readTime } from "./times";

/** Plain text or Markdown, with properties or without. */
export function readTranscript(whole: string, source: Source): Item[] {
  const [block = "", yaml = ""] = /^\s*---[ \t]*\n([^]*?)\n---[ \t]*(?:\n|$)/.exec(whole) ?? [];
  const properties = propertiesIn(yaml);
  if (!isRecord(properties)) return [itemOf({ text: whole }, source)];
  const body = whole.slice(block.length);
  return [itemOf({ text: "", ...properties, ...(body.trim() && { text: body }) }, source)];
}

function propertiesIn(yaml: string): unknown {
  try {
    // Every value stays a text, so that the id 007 is not 7.
    return parse(yaml, { schema: "failsafe", logLevel: "error" });
  } catch {
    return undefined;
  }
}

/** One object, a list of them, or one on each line. */
export function readJsonTranscripts(text: string, source: Source): Item[] {
  const channel = source.channel ?? "voice";
  const read = (json: string, what: string): Item[] => {
    let records: unknown[];
    try {
      records = [JSON.parse(json)].flat();
    } catch (error) {
      return [unreadable(source, channel, `${what} is not valid JSON: ${(error as Error).message}.`, json)];
    }
    return records.map((record) =>
      isRecord(record) && Object.keys(record).some((key) => TEXT_KEYS.includes(plainKey(key)))
        ? itemOf(record, source)
        : unreadable(source, channel, 'It is not an object with "text".', JSON.stringify(record)),
    );
  };
  const lines = text.split("\n");
  const isOnePerLine = /^\s*\{.*\}[ \t]*\n\s*\{/.test(text);
  const items = isOnePerLine
    ? lines.flatMap((line, index) => (line.trim() ? read(line, `Line ${index + 1}`) : []))
    : read(text.trim() ? text : "[]", "It");
  return items.length > 0 ? items : [unreadable(source, channel, "The transcript is empty.")];
}

const TEXT_KEYS = ["text", "transcript"];

function plainKey(key: string): string {
  return key.toLowerCase().replace(/[-_ ]/g, "");
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function itemOf(record: Record<string, unknown>, source: Source): Item {
  const values = new Map(Object.entries(record).map(([key, value]) => [plainKey(key), value]));
  const field = (...names: string[]) =>
    names
      .map((name) => values.get(name))
      .map((value) => (typeof value === "string" || typeof value === "number" ? String(value).trim() : ""))
      .find(Boolean);
  const text = field(...TEXT_KEYS) ?? "";
  const turns = turnsIn(text.normalize("NFC")).flatMap(({ speaker }) => speaker ?? []);
  const speakers = distinct(turns);
  // In a conversation people take turns, which the labels of a form do not.
  const isMeeting =
    [field("channel"), field("type")].some((kind) => kind?.toLowerCase() === "meeting") ||
    (speakers.length > 1 && turns.length > speakers.length && field("channel") !== "voice");
  const channel = source.channel ?? (isMeeting ? "meeting" : "voice");
  const created = field("created", "createdat", "date", "timestamp");
  const occurredAt = readTime(created, source.timeZone);
  const fault =
    created && !occurredAt ? `Its time, "${created}", is not written as 2027-03-31 09:30.` : undefined;
  return {
    channel,
    externalId: field("id") ?? digestOf(`${occurredAt ?? ""}\n${text || source.name}`),
    occurredAt: occurredAt ?? timeOf(source),
    title:
      field("title") ??
      /^# (.+)/.exec(text)?.[1]?.trim() ??
      (channel === "meeting" ? titleInName(source) : undefined),
    text,
    ...(channel === "meeting" && { speakers: speakers.slice(0, 1000) }),
    origin: source.name,
    problem: text ? fault : "The transcript is empty.",
  };
}
