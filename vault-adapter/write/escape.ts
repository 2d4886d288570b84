import { CARD_URL_PATTERN } from "@/lib/domain/notes/redact-mentions";
import { normaliseLineEndings } from "@/lib/text/encoding";
import { parseMarkdownBody } from "../parse/blocks";

// Escapes text that Docket writes into a note, so that the text cannot create a task line, a section or a link to a
// card.

const MAX_ESCAPE_PASSES = 12;

/** Escapes the checkboxes and card links in a text. Headings of `level` or above are demoted below that level. */
export function escapeTextForNote(text: string, level = 0): string {
  let prose = withoutCardLinks(normaliseLineEndings(text)).trim();
  if (level === 0 && !prose.includes("[")) return prose;
  // Escaping is repeated until nothing changes, because escaping one line can change how the next is parsed.
  for (let pass = 0, before; prose !== before && pass < MAX_ESCAPE_PASSES; pass++)
    [before, prose] = [prose, escapeStructure(prose, level)];
  return prose;
}

function escapeStructure(prose: string, level: number): string {
  const lines = prose.split("\n");
  const change = (line: number, to: (text: string) => string) =>
    (lines[line - 1] = to(lines[line - 1] ?? ""));
  const { taskLines, headings } = parseMarkdownBody(prose);

  for (const { line } of taskLines) change(line, (written) => written.replace(/\[(?=.\])/u, "\\["));
  for (const heading of headings.filter((found) => found.level <= level)) {
    const last = heading.line + heading.text.split("\n").length - 1;
    const marked = /^ *#{1,6}(\s|$)/.test(lines[heading.line - 1] ?? "");
    if (marked) change(heading.line, (written) => written.replace(/#+/, "#".repeat(level + 1)));
    else change(last + 1, (underline) => underline.replace(/[-=]/, "\\$&"));
  }
  return lines.join("\n");
}

export function escapeLineForNote(text: string): string {
  return withoutCardLinks(text)
    .replace(/\s+/g, " ")
    .replace(/<!--|%%/g, (mark) => mark.replace(/.$/, "\\$&"))
    .trim();
}

export function withoutCardLinks(text: string): string {
  return text.replace(CARD_URL_PATTERN, (_, label: string | undefined, ref: string, closing = "") =>
    label === undefined ? `${ref}${closing as string}` : `${label} (${ref})`,
  );
}
