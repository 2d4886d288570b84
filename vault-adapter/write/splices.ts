import { isMap, isScalar, parseDocument, stringify } from "yaml";
import type { NoteEdit } from "@/lib/domain/notes/edit";
import type { NoteContent } from "@/lib/domain/notes/note";
import { findNoteSection, type NoteSection } from "@/lib/domain/notes/sections";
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

export function editToLineSplice(
  lines: string[],
  note: NoteContent,
  edit: Exclude<NoteEdit, { action: "create" }>,
): LineSplice {
  const sectionNamed = (name: string) =>
    findNoteSection(
      note.headings
        .filter(({ level }) => level <= 2)
        .map((heading) => (heading.level === 2 ? heading : { ...heading, text: "" })),
      name,
    );
  const [now, log] = [sectionNamed("Now"), sectionNamed("Log")];
  const isBlank = (line: number) => (lines[line - 1] ?? "").trim() === "";
  const gap = (at: number) => (isBlank(at - 1) ? [] : [""]);
  const afterLastText = ({ end }: NoteSection) => {
    let at = Math.min(end, lines.length + 1);
    while (isBlank(at - 1)) at--;
    return at;
  };
  const afterLastLine = lines.length + 1;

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
      let at = now.heading.line + (lines[now.heading.line - 1]?.includes("#") ? 1 : 2);
      while (at < end && isBlank(at)) at++;
      return { at, remove: end - at, lines: [...text, ...(end === stop ? [""] : [])] };
    }
    case "cases":
      return propertySplice(lines, note, "cases", edit.urls);
    case "sensitivity":
      return propertySplice(lines, note, findSensitivityPropertyName(note), edit.level);
  }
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
