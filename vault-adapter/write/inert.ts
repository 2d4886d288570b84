import { withPlainLineEnds } from "@/lib/text/encoding";
import { parseBlocks } from "../parse/blocks";

// Text that Docket is given stays prose: it cannot become a task line, a section of the note or a link to a card.

const CARD_ADDRESS =
  /(?:\[([^[\]]*)\]\()?<?https?:\/\/(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?\/[ct]\/([CT]-\d+)>?(\))?/gi;

const PASSES = 12;

/** Headings are pushed below `level`. */
export function inertText(text: string, level = 0): string {
  let prose = withoutCardLinks(withPlainLineEnds(text)).trim();
  if (level === 0 && !prose.includes("[")) return prose;
  // Escaping one line can change how the next is read.
  for (let pass = 0, before; prose !== before && pass < PASSES; pass++)
    [before, prose] = [prose, escapeStructure(prose, level)];
  return prose;
}

function escapeStructure(prose: string, level: number): string {
  const lines = prose.split("\n");
  const change = (line: number, to: (text: string) => string) =>
    (lines[line - 1] = to(lines[line - 1] ?? ""));
  const { taskLines, headings } = parseBlocks(prose, 1);

  for (const { line } of taskLines) change(line, (written) => written.replace(/\[(?=.\])/u, "\\["));
  for (const heading of headings.filter((found) => found.level <= level)) {
    const last = heading.line + heading.text.split("\n").length - 1;
    const marked = /^ *#{1,6}(\s|$)/.test(lines[heading.line - 1] ?? "");
    if (marked) change(heading.line, (written) => written.replace(/#+/, "#".repeat(level + 1)));
    else change(last + 1, (underline) => underline.replace(/[-=]/, "\\$&"));
  }
  return lines.join("\n");
}

export function inertLine(text: string): string {
  return withoutCardLinks(text)
    .replace(/\s+/g, " ")
    .replace(/<!--|%%/g, (mark) => mark.replace(/.$/, "\\$&"))
    .trim();
}

function withoutCardLinks(text: string): string {
  return text.replace(CARD_ADDRESS, (_, label: string | undefined, ref: string, closing = "") =>
    label === undefined ? `${ref}${closing as string}` : `${label} (${ref})`,
  );
}
