import { accept, type Decision, unwrapOrThrow } from "@/lib/domain/decision";
import type { IntakeLogEdit, IntakeLogLine } from "@/lib/domain/notes/edit";
import { applyNowChange, isInNow, learnFact, type NowChange, reverseNowChange } from "@/lib/domain/notes/now";
import { escapeAsPlainText } from "@/lib/domain/notes/plain-text";
import { isDeepEqual } from "@/lib/domain/values";
import { decodeTextBytes, normaliseLineEndings } from "@/lib/text/encoding";
import { readProperties } from "../parse/frontmatter";
import { applySplice } from "./apply-splice";
import { withoutCardLinks } from "./escape";
import { formatNoteLogLine } from "./splices";

// An entry is everything that one item writes in the note of a person, a project or an area.

const OLD_VALUE_OPENING = " (was: ";

/** Applies an entry, and returns the note's new bytes with the changes that its Now really took. */
export function applyEntry(
  before: Buffer,
  { lines, level, urls, people }: IntakeLogEdit,
): Decision<{ bytes: Buffer; done: NowChange[] }> {
  const raised = level ? applySplice(before, { action: "sensitivity", level }) : accept(before);
  if (!raised.ok) return raised;
  const relinked = people ? applySplice(raised.value, { action: "people", links: people }) : raised;
  if (!relinked.ok) return relinked;
  let bytes = relinked.value;
  const done: NowChange[] = [];
  const logLines = [];

  for (const line of lines) {
    const first = done.length;
    for (const { now, replaces } of line.changes ?? []) {
      const change = (section: string) => {
        const learnt = learnFact(section, { now: now && withoutCardLinks(now), replaces });
        done.push(learnt.done);
        return learnt.section;
      };
      const changed = applySplice(bytes, { action: "fact", change });
      if (!changed.ok) return changed;
      bytes = changed.value;
    }
    const old = done.slice(first).flatMap(({ replaces }) => replaces ?? []);
    logLines.push({
      on: line.on,
      text: textOf(line) + (old.length > 0 ? `${OLD_VALUE_OPENING}${old.join("; ")})` : ""),
    });
  }

  const logged = lines.length > 0 ? applySplice(bytes, { action: "entry", lines: logLines }) : accept(bytes);
  return logged.ok ? accept({ bytes: setCasesProperty(logged.value, urls), done }) : logged;
}

/** The source comes first, because that is how a line is recognised and hidden from those who may not open it. */
function textOf({ text, summary }: IntakeLogLine): string {
  return summary ? `${text} — ${escapeAsPlainText(withoutCardLinks(summary))}` : text;
}

/** Removes an entry's lines from the Log, and sets the `cases` property. Undefined if the note is not text. */
export function removeLogLines(bytes: Buffer, { lines, urls }: IntakeLogEdit): Buffer | undefined {
  const decoded = decodeTextBytes(bytes);
  const own = lines.map((line) => formatNoteLogLine({ on: line.on, text: textOf(line) }));
  const isOwn = (line: string) =>
    own.some((one) => line.trimEnd() === one || line.startsWith(one + OLD_VALUE_OPENING));
  const kept = decoded?.text.split(/(?<=\n)/).filter((line) => !isOwn(line));
  const encoded = kept && decoded?.encode(kept.join(""));
  return encoded && setCasesProperty(encoded, urls);
}

/**
 * Takes back what an entry did to the Now of the version `before`, in a note that has changed since. A line that no
 * longer says what the entry wrote is left, and `isWhole` is then false.
 */
export function takeBackFacts(present: Buffer, entry: IntakeLogEdit, before: Buffer) {
  let [bytes, isWhole] = [present, true];
  for (const done of unwrapOrThrow(applyEntry(before, entry)).done.toReversed()) {
    const change = (section: string) => {
      if (!done.now || isInNow(section, done.now))
        return applyNowChange(section, reverseNowChange(done)).section;
      isWhole &&= done.replaces === undefined || isInNow(section, done.replaces);
      return section;
    };
    bytes = unwrapOrThrow(applySplice(bytes, { action: "fact", change }));
  }
  return { bytes, isWhole };
}

const SENSITIVITY_LINE = /^["']?sensitivity["']?[ \t]*:.*(?:\r\n?|\n)/im;
const FRONTMATTER = /^---[^]*?^---/m;

/** Gives a note the `sensitivity` property that it had in the version `before`, or none if it had none. */
export function restoreSensitivity(present: Buffer, before: Buffer): Buffer {
  const decoded = decodeTextBytes(present);
  const earlier = decodeTextBytes(before)?.text ?? "";
  const properties = earlier.startsWith("---") ? FRONTMATTER.exec(earlier)?.[0] : undefined;
  const restored = decoded?.text.replace(
    SENSITIVITY_LINE,
    () => SENSITIVITY_LINE.exec(properties ?? "")?.[0] ?? "",
  );
  const text = properties ? restored : restored?.replace(/^---\r?\n---\r?\n/, "");
  return (text !== undefined && decoded?.encode(text)) || present;
}

/**
 * Sets the note's `cases` property. The note is left unchanged if it uses that property for something else, or if this
 * would only add an empty list.
 */
function setCasesProperty(bytes: Buffer, urls: string[]): Buffer {
  const { cases } = readProperties(normaliseLineEndings(decodeTextBytes(bytes)?.text ?? ""));
  if (isDeepEqual(cases ?? [], urls)) return bytes;
  const edited = applySplice(bytes, { action: "cases", urls });
  return edited.ok ? edited.value : bytes;
}
