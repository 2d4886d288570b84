import { tryOrUndefined } from "../try";

export interface NoteLinkTarget {
  /** The linked note's name as written, without a heading or alias. Empty for a link within the same note. */
  target: string;
  /** The part of the link after the first `#`: a path of headings, or `^block`. */
  subpath: string;
}

export type LinkOrTagMatch = { at: number; length: number } & ({ link: NoteLinkTarget } | { tag: string });

export const TAG_NAME_PATTERN =
  /[^\s\u2000-\u206f\u2e00-\u2e7f\u3000-\u3003\uff01\uff0c'!"#$%&()*+,.:;<=>?@^`{|}~[\]\\]+/;

// Escapes, code, maths, comments and HTML tags are matched first, so that links and tags inside them are skipped.
const LINK_OR_TAG_PATTERN = new RegExp(
  [
    /\\[!-/:-@[-`{-~]/,
    /(?<ticks>`(?<!``)`*)(?!`)[^]{1,20000}?(?<!`)\k<ticks>(?!`)/,
    /\$\$[^$]{1,2000}\$\$|\$[^\s$](?:[^$\n]{0,500}[^\s$])?\$(?!\d)/,
    /<!--(?:(?!<!--)[^]){0,20000}?-->/,
    /<[a-z][\w-]*(?:\s+[\w:-]+=(?:"[^"<]*"|'[^'<]*'))+\s*\/?>/,
    /\[\[(?<wiki>(?:(?!\[\[|\]\])[^\n]){1,1000})\]\]/,
    /\[(?<label>(?:[^[\]]|\[[^[\]]*\]){0,1000})\]\(\s*(?:<(?<spaced>[^<>\n]*)>|(?<url>(?:[^\s()]|\([^\s()]*\)){0,2000}))(?:\s+"[^"\n]*")?\s*\)/,
    new RegExp(`#(?<=(?:^|\\s|\\\\\\W)[*_~=]{0,3}#)(?<tag>${TAG_NAME_PATTERN.source})`),
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "g",
);

export function findLinksAndTags(text: string): LinkOrTagMatch[] {
  const marks: LinkOrTagMatch[] = [];
  if (!text.includes("[") && !text.includes("#")) return marks;
  // This loop uses `exec`, because `matchAll` would copy the regular expression for every paragraph in the vault.
  // The position is kept here, because the search of a label below uses the same expression.
  let from = 0;
  for (;;) {
    LINK_OR_TAG_PATTERN.lastIndex = from;
    const match = LINK_OR_TAG_PATTERN.exec(text);
    if (!match) return marks;
    from = LINK_OR_TAG_PATTERN.lastIndex;
    const { wiki, label, spaced, url, tag } = match.groups ?? {};
    const place = { at: match.index, length: match[0].length };
    const link = wiki === undefined ? parseMarkdownLinkTarget(spaced ?? url ?? "") : parseWikilink(wiki);
    if (link) marks.push({ ...place, link });
    if (tag !== undefined && !/^\d+$/.test(tag)) marks.push({ ...place, tag });
    // A link's label can contain an image, which has a link of its own.
    if (label?.includes("]("))
      marks.push(...findLinksAndTags(label).map((mark) => ({ ...mark, at: place.at + 1 + mark.at })));
  }
}

/** Parses the text between a wikilink's `[[` and `]]`. */
export function parseWikilink(inner: string): NoteLinkTarget & { alias?: string } {
  const pipe = inner.indexOf("|");
  if (pipe < 1) return splitTargetAndSubpath(inner);
  return {
    ...splitTargetAndSubpath(inner.slice(0, pipe).replace(/\\$/, "")),
    alias: inner.slice(pipe + 1).trim(),
  };
}

/** Parses the URL of a Markdown link. Returns undefined if it is empty or points outside the vault. */
export function parseMarkdownLinkTarget(address: string): NoteLinkTarget | undefined {
  if (address === "" || /^([a-z][a-z\d+.-]*:|\/\/)/i.test(address)) return undefined;
  const { target, subpath } = splitTargetAndSubpath(address.replace(/\\(?=[()])/g, ""));
  return { target: decodeUriOrKeep(target), subpath: decodeUriOrKeep(subpath) };
}

function splitTargetAndSubpath(text: string): NoteLinkTarget {
  const [target = "", ...subpath] = text.replaceAll("\u00a0", " ").normalize("NFC").split("#");
  return { target: target.trim(), subpath: subpath.join("#").trim() };
}

function decodeUriOrKeep(text: string): string {
  return tryOrUndefined(() => decodeURIComponent(text).normalize("NFC")) ?? text;
}
