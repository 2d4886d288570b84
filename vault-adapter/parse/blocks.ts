import MarkdownIt, { type StateBlock } from "markdown-it";
import { findLinksAndTags } from "@/lib/domain/notes/links-and-tags";
import type { NoteContent } from "@/lib/domain/notes/note";
import { parseTaskLine, type TaskLine } from "@/lib/domain/notes/task-line";

/**
 * Creates a markdown-it rule for Obsidian's `%%` comment or `$$` maths blocks. Links and tags count inside a comment
 * but not inside maths. Headings and tasks count in neither.
 */
function createFenceRule(marker: string, type: string) {
  return (state: StateBlock, start: number, end: number, silent: boolean) => {
    const lineAt = (line: number) =>
      state.src.slice((state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0), state.eMarks[line]);
    if (!state.src.startsWith(marker, (state.bMarks[start] ?? 0) + (state.tShift[start] ?? 0))) return false;
    if (lineAt(start).includes(marker, marker.length)) return false;
    if (silent) return true;

    let last = start + 1;
    while (last < end && !lineAt(last).includes(marker)) last++;
    state.line = Math.min(last + 1, end);
    const token = state.push(type, "", 0);
    token.map = [start, state.line];
    token.content = state.getLines(start, state.line, 0, false);
    return true;
  };
}

// Inline parsing is disabled, because Docket's own scanner finds links and tags much faster. The reference rule is
// disabled because it would swallow the links in footnotes.
const markdown = new MarkdownIt({ html: true }).disable(["inline", "reference", "text_join"]);
const interrupts = { alt: ["paragraph", "blockquote", "list"] };
markdown.block.ruler.before("fence", "comment", createFenceRule("%%", "comment"), interrupts);
markdown.block.ruler.before("fence", "math", createFenceRule("$$", "math"), interrupts);

const CHECKBOX = /^\[(.)\](?:\s+(.*))?$/u;
/**
 * Matches a checkbox item that is indented too far. CommonMark reads it as part of the paragraph, but Obsidian as a
 * task.
 */
const OVER_INDENTED_CHECKBOX = /^[ \t]+(?:[-*+]|\d+[.)])[ \t]+\[(.)\](?:\s+(.*))?$/u;

type ParsedBody = Pick<NoteContent, "headings" | "links" | "tags" | "blocks" | "taskLines">;

export function parseMarkdownBody(body: string, bodyLine = 1): ParsedBody {
  const found: ParsedBody = { headings: [], links: [], tags: [], blocks: [], taskLines: [] };
  const tokens = markdown.parse(body, {});
  let line = bodyLine;

  for (const [index, { type, map, content }] of tokens.entries()) {
    // Table cells have no line number of their own, so they keep the number of their row.
    if (map) line = bodyLine + map[0];
    if (type !== "inline" && type !== "comment") continue;

    const parent = tokens[index - 1];
    // Obsidian does not count a heading inside a quote or a list.
    if (parent?.type === "heading_open" && parent.level === 0)
      found.headings.push({ level: Number(parent.tag.slice(1)), text: content, line });
    else if (type === "inline" && tokens[index - 2]?.type === "list_item_open")
      found.taskLines.push(...parseTaskLines(content, line));
    if (content.includes("^"))
      for (const [, id = ""] of content.matchAll(/(?:^|\s|\]\])\^([a-z\d-]+)[ \t]*$/gim))
        found.blocks.push(id.toLowerCase());

    let [markLine, nextBreak] = [line, content.indexOf("\n")];
    for (const mark of findLinksAndTags(content)) {
      for (; nextBreak !== -1 && nextBreak < mark.at; markLine++)
        nextBreak = content.indexOf("\n", nextBreak + 1);
      if ("tag" in mark) found.tags.push(mark.tag);
      else found.links.push({ target: mark.link.target, subpath: mark.link.subpath, line: markLine });
    }
  }
  return found;
}

function parseTaskLines(paragraph: string, line: number): TaskLine[] {
  return paragraph.split("\n").flatMap((text, index) => {
    const [, symbol, written = ""] = (index === 0 ? CHECKBOX : OVER_INDENTED_CHECKBOX).exec(text) ?? [];
    return symbol === undefined ? [] : [parseTaskLine(line + index, symbol, written)];
  });
}
