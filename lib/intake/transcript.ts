import { parseDocument } from "yaml";
import type { Item } from "@/lib/domain/routing/item";
import { digestOf, readTime, type Source, timeOf, titleInName, unreadable } from "./source";

/** Plain text or Markdown, with properties or without. */
export function readTranscript(whole: string, source: Source): Item[] {
  const [block = "", yaml = ""] = /^\s*---[ \t]*\n([^]*?)\n---[ \t]*(?:\n|$)/.exec(whole) ?? [];
  // Every value stays a text, so that the id 007 is not 7.
  const document = parseDocument(yaml, { schema: "failsafe", logLevel: "silent" });
  const properties: unknown = document.errors.length === 0 ? document.toJS() : undefined;
  if (!isRecord(properties)) return [itemOf({ text: whole }, source)];
  return [
    itemOf(
      { ...properties, ...(whole.slice(block.length).trim() && { text: whole.slice(block.length) }) },
      source,
    ),
  ];
}

/** One object, a list of them, or one on each line. */
export function readJsonTranscripts(text: string, source: Source): Item[] {
  const channel = source.channel ?? "voice";
  let records: unknown[];
  try {
    records = [JSON.parse(text)].flat();
  } catch (error) {
    try {
      records = text
        .split("\n")
        .filter((line) => line.trim())
        .map((line): unknown => JSON.parse(line));
    } catch {
      return [unreadable(source, channel, `It is not valid JSON: ${(error as Error).message}.`, text)];
    }
  }
  if (records.length === 0) return [unreadable(source, channel, "The transcript is empty.")];
  return records.map((record) =>
    isRecord(record)
      ? itemOf(record, source)
      : unreadable(source, channel, 'It is not an object with "text".', JSON.stringify(record)),
  );
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function itemOf(record: Record<string, unknown>, source: Source): Item {
  const field = (...names: string[]) => {
    const value = Object.entries(record).find(([key]) =>
      names.includes(key.toLowerCase().replace("_", "")),
    )?.[1];
    return typeof value === "string" || typeof value === "number"
      ? String(value).trim() || undefined
      : undefined;
  };
  const channel = source.channel ?? "voice";
  const text = field("text", "transcript") ?? "";
  const created = field("created", "createdat", "date", "timestamp");
  const occurredAt = readTime(created, source.timeZone);
  const fault =
    created && !occurredAt ? `Its time, "${created}", is not written as 2027-03-31 09:30.` : undefined;
  return {
    channel,
    externalId: field("id") ?? digestOf(text ? `${occurredAt ?? ""}\n${text}` : source.name),
    occurredAt: occurredAt ?? timeOf(source),
    title:
      field("title") ??
      /^# (.+)/.exec(text)?.[1] ??
      (channel === "meeting" ? titleInName(source) : undefined),
    text,
    origin: source.name,
    problem: text ? fault : "The transcript is empty.",
  };
}
