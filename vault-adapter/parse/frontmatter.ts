import { parseDocument } from "yaml";
import { findLinksAndTags, TAG_NAME_PATTERN } from "@/lib/domain/notes/links-and-tags";
import type { NoteContent } from "@/lib/domain/notes/note";
import { propertyToStrings, collectNestedStrings } from "@/lib/domain/notes/properties";

const FRONTMATTER_BLOCK = /^---[ \t]*\n(|[^]*?\n)---[ \t]*(?:\n|$)/;

export function splitFrontmatter(text: string) {
  const [block = "", yaml] = FRONTMATTER_BLOCK.exec(text) ?? [];
  return {
    yaml,
    body: text.slice(block.length),
    bodyLine: yaml === undefined ? 1 : yaml.split("\n").length + 2,
  };
}

export function parseFrontmatterProperties(yaml: string): Pick<NoteContent, "properties" | "problem"> {
  if (yaml === "") return { properties: {}, problem: null };
  try {
    const parse = (text: string) => parseDocument(text, { logLevel: "silent", prettyErrors: false });
    const strict = parse(yaml);
    const document = strict.errors[0] ? parse(spaceOutYamlValues(yaml)) : strict;
    if (strict.errors[0] && document.errors[0]) throw strict.errors[0];
    // The round trip through JSON throws for a circular YAML alias, which could not be sent in an API response.
    const value: unknown = JSON.parse(JSON.stringify(document.toJS() ?? {}));
    if (typeof value !== "object" || Array.isArray(value)) throw new Error("They are not names with values");
    return { properties: value as Record<string, unknown>, problem: null };
  } catch (error) {
    const { message, pos: [at] = [0] } = error as Error & { pos?: number[] };
    const line = yaml.trimEnd().slice(0, at).split("\n").length + 1;
    const detail = `Its properties could not be read. ${message.split("\n", 1).join("")}.`;
    return { properties: {}, problem: { rule: "bad_frontmatter", detail, line } };
  }
}

/** Returns the properties of a note whose text has `\n` line endings, without the cost of parsing its body. */
export function readProperties(text: string): Record<string, unknown> {
  return parseFrontmatterProperties(splitFrontmatter(text).yaml ?? "").properties;
}

const ENCLOSED_VALUE =
  /^([ -]{0,40}(?:\p{L}[^\n:]*: +)?)("(?:\\[^]|[^"\\])*"|'(?:''|[^'])*'|\[(?:[^[\]]|\[\[[^[\]]*\]\])*\]|\{[^{}]*\})(#?)/gmu;

/**
 * Adds the spaces that YAML requires and people leave out: before the later lines of a value in quotes or brackets, and
 * before a comment after it. A value that would swallow a sensitivity is left invalid, which restricts its note.
 */
export function spaceOutYamlValues(yaml: string): string {
  return yaml.replace(ENCLOSED_VALUE, (whole, lead: string, value: string, comment: string) =>
    /\n\W?sensitivity\W?:/i.test(value)
      ? whole
      : lead + value.replaceAll("\n", `\n${" ".repeat(Math.min(lead.length, 40) + 1)}`) + (comment && " #"),
  );
}

export function readAliasesTagsAndLinks(properties: Record<string, unknown>, yaml: string) {
  const named = (name: string) =>
    propertyToStrings(Object.entries(properties).find(([key]) => key.toLowerCase() === name)?.[1]);
  return {
    aliases: named("aliases"),
    tags: named("tags")
      .map((tag) => tag.replace(/^#/, ""))
      .filter((tag) => TAG_NAME_PATTERN.exec(tag)?.[0] === tag),
    links: findPropertyLinks(properties, yaml),
  };
}

/** Finds the links in a note's properties. A value counts as a link only if the whole value is one link. */
function findPropertyLinks(properties: Record<string, unknown>, yaml: string): NoteContent["links"] {
  let from = 0;
  return collectNestedStrings(properties).flatMap((text) => {
    const [mark] = text.startsWith("[") ? findLinksAndTags(text) : [];
    if (!mark || !("link" in mark) || mark.length !== text.length) return [];
    from = Math.max(from, yaml.indexOf(text, from + 1));
    const { target, subpath } = mark.link;
    return { target, subpath, line: yaml.slice(0, from).split("\n").length + 1 };
  });
}

export function findPropertyLineNumbers(yaml: string): Record<string, number> {
  return Object.fromEntries(
    yaml.split("\n").flatMap((line, index) => {
      const name = /^["']?([^\s#-].*?)["']?:(?:\s|$)/.exec(line)?.[1];
      return name ? [[name, index + 2]] : [];
    }),
  );
}
