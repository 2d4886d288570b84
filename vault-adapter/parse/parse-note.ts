import type { NoteContent } from "@/lib/domain/notes/note";
import { TEMPLATE_PLACEHOLDER } from "@/lib/domain/notes/properties";
import { parseMarkdownBody } from "./blocks";
import {
  findPropertyLineNumbers,
  parseFrontmatterProperties,
  readAliasesTagsAndLinks,
  splitFrontmatter,
} from "./frontmatter";
import { readNoteSensitivity, NOTE_RESTRICTED_MESSAGE } from "./sensitivity";

/**
 * Parses a note, whose text must have `\n` line endings. Invalid frontmatter is reported, and the body is still
 * parsed.
 */
export function parseNote(text: string): NoteContent {
  const { yaml = "", body, bodyLine } = splitFrontmatter(text);
  const { properties, problem } = parseFrontmatterProperties(yaml);
  const known = readAliasesTagsAndLinks(properties, yaml);
  const blocks = parseMarkdownBody(body, bodyLine);
  return {
    ...known,
    ...blocks,
    properties,
    isTemplate: TEMPLATE_PLACEHOLDER.test(yaml),
    propertyLines: findPropertyLineNumbers(yaml),
    tags: [...new Set([...known.tags, ...blocks.tags])],
    links: [...known.links, ...blocks.links],
    body,
    bodyLine,
    ...readNoteSensitivity({ yaml, properties, problem, body, bodyLine }),
  };
}

/** Parses a note as if it had no body, which avoids the cost of a long Log section. */
export function parseFrontmatterOnly(text: string): NoteContent {
  return parseNote(text.slice(0, text.length - splitFrontmatter(text).body.length));
}

/**
 * Returns empty content for a note that could not be read. It is treated as restricted, since its sensitivity is
 * unknown.
 */
export function unreadableNoteContent(why: string): NoteContent {
  const problem = { rule: "unreadable", detail: `${why} ${NOTE_RESTRICTED_MESSAGE}`, line: 1 } as const;
  return { ...parseNote(""), sensitivity: "restricted", problem };
}

/**
 * Parses only the properties and sensitivity of a note, such as one that is too large. `why` is reported as its
 * problem.
 */
export function parseNoteWithoutBody(start: string, why: string): NoteContent {
  const { yaml = "", ...rest } = splitFrontmatter(start);
  const { sensitivity, problem } = readNoteSensitivity({
    yaml,
    ...parseFrontmatterProperties(yaml),
    ...rest,
  });
  return {
    ...parseFrontmatterOnly(start),
    sensitivity,
    problem: problem
      ? { ...problem, detail: `${problem.detail} ${why}` }
      : { rule: "unreadable", detail: why, line: 1 },
  };
}
