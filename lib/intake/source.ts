import { hash } from "node:crypto";
import { Temporal } from "temporal-polyfill";
import type { Instant } from "@/lib/domain/agenda/time";
import type { IntakeChannel, Item } from "@/lib/domain/routing/item";
import { withPlainLineEnds } from "@/lib/text/encoding";

/** A file that is being read. */
export interface Source {
  name: string;
  modifiedAt: Instant;
  /** The owner's, for times that name no zone. */
  timeZone: string;
  channel?: IntakeChannel | undefined;
}

/** The same for a file however its lines end. */
export function digestOf(text: string): string {
  return hash(
    "sha256",
    withPlainLineEnds(text)
      .normalize("NFC")
      .replace(/[ \t]+$/gm, "")
      .trim(),
  );
}

/** `content` tells it from other files of that name. */
export function unreadable(source: Source, channel: IntakeChannel, problem: string, content = ""): Item {
  const { name, modifiedAt } = source;
  return {
    channel,
    externalId: digestOf(`${name}\n${content}`),
    occurredAt: modifiedAt,
    text: content.slice(0, 100_000),
    origin: name,
    problem,
  };
}

/** Throws if there is no such time or zone. */
export function instantIn(timeZone: string, local: string): Instant {
  return new Date(
    Temporal.PlainDateTime.from(local).toZonedDateTime(timeZone).epochMilliseconds,
  ).toISOString();
}

/** ISO 8601 with or without its zone or time, or seconds or milliseconds since 1970. */
export function readTime(value: unknown, timeZone: string): Instant | undefined {
  const text = typeof value === "string" || typeof value === "number" ? String(value).trim() : "";
  try {
    if (/^\d{9,13}(\.\d+)?$/.test(text))
      return new Date(Number(text) * (Number(text) < 1e11 ? 1000 : 1)).toISOString();
    const [, day, time = "12:00", zone] =
      /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|UTC|[+-]\d\d:?\d\d)?)?$/i.exec(text) ??
      [];
    return day && instantIn(zone?.replace(/^Z$/i, "UTC") ?? timeZone, `${day}T${time}`);
  } catch {
    return undefined;
  }
}

const IN_A_NAME =
  /(?<!\d)(20\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?:(?:[T _-]| at )(\d\d)[-_.:]?(\d\d)(?:[-_.:]?\d\d)?)?(?!\d)/;

/** Recorders put the time in the name, which outlives copying. */
export function timeOf({ name, modifiedAt, timeZone }: Source): Instant {
  const [, year, month = "", day = "", hour = "12", minute = "00"] = IN_A_NAME.exec(name) ?? [];
  return (year && readTime(`${year}-${month}-${day} ${hour}:${minute}`, timeZone)) || modifiedAt;
}

export function titleInName({ name }: Source): string | undefined {
  return (
    name
      .replace(/\.\w+$/, "")
      .replace(IN_A_NAME, "")
      .replace(/[\s_-]+/g, " ")
      .trim() || undefined
  );
}
