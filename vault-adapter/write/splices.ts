import { isMap, isScalar, parseDocument, stringify } from "yaml";
import type { Day } from "@/lib/domain/agenda/time";
import type { NoteEdit } from "@/lib/domain/notes/edit";
import type { NoteContent } from "@/lib/domain/notes/note";
import { findTopSection, type NoteSection } from "@/lib/domain/notes/sections";
import { keysOf } from "@/lib/domain/values";
import { parseMarkdownBody } from "../parse/blocks";
import { escapeLineForNote, escapeTextForNote } from "./escape";

/**
 * An edit that replaces `remove` lines, starting at line number `at`, with `lines`. All other lines stay unchanged.
 */
export interface LineSplice {
  at: number;
  remove: number;
  lines: string[];
}

/**
 * Matches the footnotes and comments at the end of a section. They belong to the whole note, so replacing the section
 * keeps them.
 */
const TRAILING_FOOTNOTES = /^(?:(?:\[\^[^\]\n]+\]:.*(?:\n[ \t]+\S.*)*|%%(?:(?!%%)[^])*%%[ \t]*)(?:\n+|$))+$/;

export function formatNewNote({ properties, text }: Extract<NoteEdit, { action: "create" }>): string {
  const prose = escapeTextForNote(text);
  // If the text still contains a task line after escaping, it is indented as a code block.
  const isInert = !prose.includes("[") || parseMarkdownBody(prose).taskLines.length === 0;
  const body = prose && `${isInert ? prose : prose.replace(/^/gm, "    ")}\n`;
  const yaml = keysOf(properties).length > 0 ? stringify(properties, { lineWidth: 0 }) : "";
  // Empty frontmatter is added if the body starts with dashes, which would otherwise be parsed as frontmatter.
  return yaml || body.startsWith("---") ? `---\n${yaml}---\n${body}` : body;
}

/** An edit of one part of a note. */
export type SplicedEdit =
  | Extract<NoteEdit, { action: "sensitivity" | "log" | "now" | "cases" }>
  | { action: "people"; links: string[] }
  | { action: "entry"; lines: { on: Day; text: string }[] }
  | { action: "fact"; change: (section: string) => string };

export function editToLineSplice(lines: string[], note: NoteContent, edit: SplicedEdit): LineSplice {
  const [now, log] = [findTopSection(note.headings, "Now"), findTopSection(note.headings, "Log")];
  const isBlank = (line: number) => (lines[line - 1] ?? "").trim() === "";
  const gap = (at: number) => (isBlank(at - 1) ? [] : [""]);
  const afterLastText = ({ end }: NoteSection) => {
    let at = Math.min(end, lines.length + 1);
    while (isBlank(at - 1)) at--;
    return at;
  };
  const afterLastLine = lines.length + 1;
  const firstLineOf = ({ heading }: NoteSection) =>
    heading.line + (lines[heading.line - 1]?.includes("#") ? 1 : 2);

  switch (edit.action) {
    case "entry":
    case "log": {
      const entries = (edit.action === "log" ? [edit] : edit.lines).map(formatNoteLogLine);
      if (!log)
        return { at: afterLastLine, remove: 0, lines: [...gap(afterLastLine), "## Log", "", ...entries] };
      const at = afterLastText(log);
      const continues = /^([-*+] |#)/.test(lines[at - 2] ?? "");
      // A blank line is added before an underlined heading, which would otherwise become part of the log entry.
      const next = at === log.end && !lines[at - 1]?.startsWith("#") ? [""] : [];
      return { at, remove: 0, lines: [...(continues ? [] : [""]), ...entries, ...next] };
    }
    case "now": {
      const text = escapeTextForNote(edit.text, 2).split("\n");
      if (!now) {
        const at = log?.heading.line ?? afterLastLine;
        return { at, remove: 0, lines: [...gap(at), "## Now", "", ...text, ...(log ? [""] : [])] };
      }
      const whole = lines.slice(now.heading.line, afterLastText(now) - 1);
      const kept = whole.findIndex(
        (line, index) => /^(\[\^|%%)/.test(line) && TRAILING_FOOTNOTES.test(whole.slice(index).join("\n")),
      );
      const stop = kept === -1 ? now.end : now.heading.line + 1 + kept;
      const end = afterLastText({ ...now, end: stop });
      let at = firstLineOf(now);
      while (at < end && isBlank(at)) at++;
      return { at, remove: end - at, lines: [...text, ...(end === stop ? [""] : [])] };
    }
    case "fact": {
      const at = now ? firstLineOf(now) : (log?.heading.line ?? afterLastLine);
      const before = now ? lines.slice(at - 1, now.end - 1) : [];
      const after = edit
        .change(before.map((line) => `${line}\n`).join(""))
        .split("\n")
        .slice(0, -1);
      if (after.length > 0 && before.length === 0 && at < afterLastLine) after.push("");
      return smallestSplice(at, before, now || after.length === 0 ? after : [...gap(at), "## Now", ...after]);
    }
    case "people":
      return propertySplice(lines, note, "people", edit.links);
    case "cases":
      return propertySplice(lines, note, "cases", edit.urls);
    case "sensitivity":
      return propertySplice(lines, note, findSensitivityPropertyName(note), edit.level);
  }
}

/** Returns the splice that turns the lines `before`, which start at line `at`, into `after`. */
function smallestSplice(at: number, before: string[], after: string[]): LineSplice {
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head++;
  while (head + tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return {
    at: at + head,
    remove: before.length - head - tail,
    lines: after.slice(head, after.length - tail),
  };
}

export function formatNoteLogLine({
  on,
  text,
  card,
}: Omit<Extract<NoteEdit, { action: "log" }>, "action">): string {
  return `- ${on} ${escapeLineForNote(text)}${card ? ` ([${card.ref}](${card.url}))` : ""}`;
}

/** Returns the name of the sensitivity property, in the capitalisation that this note uses. */
export function findSensitivityPropertyName({ properties }: NoteContent): string {
  return keysOf(properties).find((name) => name.toLowerCase() === "sensitivity") ?? "sensitivity";
}

function propertySplice(lines: string[], note: NoteContent, name: string, value: unknown): LineSplice {
  const written = stringify({ [name]: value }, { lineWidth: 0 })
    .trimEnd()
    .split("\n");
  if (note.bodyLine === 1) return { at: 1, remove: 0, lines: ["---", ...written, "---"] };

  const yaml = lines.slice(1, note.bodyLine - 2).join("\n");
  const { contents } = parseDocument(yaml);
  const pair = isMap(contents)
    ? contents.items.find(({ key }) => isScalar(key) && key.value === name)
    : undefined;
  if (!pair) return { at: note.bodyLine - 1, remove: 0, lines: written };

  const lineAt = (offset: number) => yaml.slice(0, offset).split("\n").length + 1;
  const at = lineAt(pair.key.range[0]);
  const last = lineAt(yaml.slice(0, (pair.value ?? pair.key).range[1]).trimEnd().length);
  return { at, remove: last - at + 1, lines: written };
}
