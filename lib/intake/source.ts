import { hash } from "node:crypto";
import type { Instant } from "@/lib/domain/agenda/time";
import type { IntakeChannel, Item } from "@/lib/domain/routing/item";
import { withPlainLineEnds } from "@/lib/text/encoding";
import { readTime } from "./times";

/** A file that is being read. */
export interface Source {
  name: string;
  modifiedAt: Instant;
  /** The owner's, for times that name no zone. */
  timeZone: string;
  channel?: IntakeChannel | undefined;
}

/** The same for a file however its lines end and its spaces and accents are stored. */
export function digestOf(text: string): string {
  return hash(
    "sha256",
    withPlainLineEnds(text)
      .normalize("NFC")
      .replaceAll("\u00a0", " ")
      .replace(/(?<![ \t])[ \t]+$/gm, "")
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

const IN_A_NAME =
  /(GMT)?(?<!\d)(20\d\d)[-_.]?(0[1-9]|1[0-2])[-_.]?([0-3]\d)(?:(?:[T _-]| at )(\d\d|\d(?=\.))[-_.:]?(\d\d)(?:[-_.:]?\d\d)?(\s[AP]M\b|Z\b)?)?(?!\d)/;

/** Recorders put the time in the name, which outlives copying. Zoom's starts with GMT, and means it. */
export function timeOf({ name, modifiedAt, timeZone }: Source): Instant {
  const [, gmt, year, month = "", day = "", hour = "12", minute = "00", more = ""] =
    IN_A_NAME.exec(name) ?? [];
  return (
    (year && readTime(`${year}-${month}-${day} ${hour}:${minute}${more}`, gmt ? "UTC" : timeZone)) ||
    modifiedAt
  );
}

export function titleInName({ name }: Source): string | undefined {
  return (
    name
      .replace(/(?:\.transcript|\.cc)?\.\w+$/, "")
      .replace(IN_A_NAME, "")
      .replace(/[\s_-]+/g, " ")
      .trim() || undefined
  );
}
