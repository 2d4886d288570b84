import { isMap, isScalar, parseDocument, stringify } from "yaml";
import type { NoteEdit } from "@/lib/domain/notes/edit";
import type { NoteContent } from "@/lib/domain/notes/note";
import { findSection, type Section } from "@/lib/domain/notes/sections";
import { keysOf } from "@/lib/domain/values";
import { parseBlocks } from "../parse/blocks";
import { inertLine, inertText } from "./inert";

/** Replaces `remove` lines, from the line `at`, with others. Every other line is left as it is. */
export interface Splice {
  at: number;
  remove: number;
  lines: string[];
}

/** Footnotes and comments gather at the foot of a note, and are no part of the section that happens to be last. */
const FOOT = /^(?:(?:\[\^[^\]\n]+\]:.*(?:\n[ \t]+\S.*)*|%%(?:(?!%%)[^])*%%[ \t]*)(?:\n+|$))+$/;

export function newNoteText({ properties, text }: Extract<NoteEdit, { action: "create" }>): string {
  const prose = inertText(text);
  // Text that is built to stay a task line however it is escaped is kept as a block of code.
  const isInert = !prose.includes("[") || parseBlocks(prose, 1).taskLines.length === 0;
  const body = prose && `${isInert ? prose : prose.replace(/^/gm, "    ")}\n`;
  const yaml = keysOf(properties).length > 0 ? stringify(properties, { lineWidth: 0 }) : "";
  // An empty block keeps a body that starts with dashes from being read as properties.
  return yaml || body.startsWith("---") ? `---\n${yaml}---\n${body}` : body;
}

export function spliceFor(
  lines: string[],
  note: NoteContent,
  edit: Exclude<NoteEdit, { action: "create" }>,
): Splice {
  const sectionNamed = (name: string) =>
    findSection(
      note.headings
        .filter(({ level }) => level <= 2)
        .map((heading) => (heading.level === 2 ? heading : { ...heading, text: "" })),
      name,
    );
  const [now, log] = [sectionNamed("Now"), sectionNamed("Log")];
  const isBlank = (line: number) => (lines[line - 1] ?? "").trim() === "";
  const gap = (at: number) => (isBlank(at - 1) ? [] : [""]);
  const afterLastText = ({ end }: Section) => {
    let at = Math.min(end, lines.length + 1);
    while (isBlank(at - 1)) at--;
    return at;
  };
  const foot = lines.length + 1;

  switch (edit.action) {
    case "entry":
    case "log": {
      const entries = (edit.action === "log" ? [edit] : edit.lines).map(logLine);
      if (!log) return { at: foot, remove: 0, lines: [...gap(foot), "## Log", "", ...entries] };
      const at = afterLastText(log);
      const continues = /^([-*+] |#)/.test(lines[at - 2] ?? "");
      // Without the blank line, a heading written with an underline would become part of the entry.
      const next = at === log.end && !lines[at - 1]?.startsWith("#") ? [""] : [];
      return { at, remove: 0, lines: [...(continues ? [] : [""]), ...entries, ...next] };
    }
    case "now": {
      const text = inertText(edit.text, 2).split("\n");
      if (!now) {
        const at = log?.heading.line ?? foot;
        return { at, remove: 0, lines: [...gap(at), "## Now", "", ...text, ...(log ? [""] : [])] };
      }
      const whole = lines.slice(now.heading.line, afterLastText(now) - 1);
      const kept = whole.findIndex(
        (line, index) => /^(\[\^|%%)/.test(line) && FOOT.test(whole.slice(index).join("\n")),
      );
      const stop = kept === -1 ? now.end : now.heading.line + 1 + kept;
      const end = afterLastText({ ...now, end: stop });
      let at = now.heading.line + (lines[now.heading.line - 1]?.includes("#") ? 1 : 2);
      while (at < end && isBlank(at)) at++;
      return { at, remove: end - at, lines: [...text, ...(end === stop ? [""] : [])] };
    }
    case "cases":
      return casesSplice(lines, note, edit.urls);
  }
}

export function logLine({ on, text, card }: Omit<Extract<NoteEdit, { action: "log" }>, "action">): string {
  return `- ${on} ${inertLine(text)}${card ? ` ([${card.ref}](${card.url}))` : ""}`;
}

function casesSplice(lines: string[], note: NoteContent, urls: string[]): Splice {
  const written = stringify({ cases: urls }, { lineWidth: 0 }).trimEnd().split("\n");
  if (note.bodyLine === 1) return { at: 1, remove: 0, lines: ["---", ...written, "---"] };

  const yaml = lines.slice(1, note.bodyLine - 2).join("\n");
  const { contents } = parseDocument(yaml);
  const pair = isMap(contents)
    ? contents.items.find(({ key }) => isScalar(key) && key.value === "cases")
    : undefined;
  if (!pair) return { at: note.bodyLine - 1, remove: 0, lines: written };

  const lineAt = (offset: number) => yaml.slice(0, offset).split("\n").length + 1;
  const at = lineAt(pair.key.range[0]);
  const last = lineAt(yaml.slice(0, (pair.value ?? pair.key).range[1]).trimEnd().length);
  return { at, remove: last - at + 1, lines: written };
}
