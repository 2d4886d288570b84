import { distinct } from "../values";
import { isNotePath, type NoteRef } from "../work/note-ref";
import { type NoteLinkTarget, type LinkOrTagMatch, findLinksAndTags } from "./links-and-tags";
import { findLinkCandidates } from "./resolve";

/** Returns a card's note links, plus any that an edit has just added to the card's summary. */
export function addNoteRefsFromSummary(
  noteRefs: NoteRef[],
  { before, after }: { before: string; after: string },
  resolve: (target: string) => string | undefined,
): NoteRef[] {
  const earlier = findSummaryLinks(before);
  const added = findSummaryLinks(after).flatMap(({ target, subpath }) => {
    const path = earlier.some((link) => link.target === target && link.subpath === subpath)
      ? undefined
      : resolve(target);
    return path !== undefined && isNotePath(path) ? [subpath ? { path, heading: subpath } : { path }] : [];
  });
  return distinct([...noteRefs, ...added]);
}

/** Rewrites a summary's wikilinks to a note that has moved, as Obsidian does for links inside the vault. */
export function rewriteMovedWikilinks(summary: string, from: string, target: string): string {
  return findLinksAndTags(summary).reduceRight((text, found) => {
    const meant =
      "link" in found &&
      text.startsWith("[[", found.at) &&
      findLinkCandidates(found.link.target, "", [from])[0] === from;
    return meant
      ? text.slice(0, found.at + 2) + text.slice(found.at + 2).replace(/^.*?(?=#|\\?\||\]\])/, () => target)
      : text;
  }, summary);
}

/** The text shown in place of a link whose target the reader may not see. */
export const HIDDEN_LINK_PLACEHOLDER = "[hidden link]";

export function redactHiddenLinks(summary: string, isHidden: (target: string) => boolean): string {
  return findMatchingLinks(summary, isHidden).reduceRight(
    (text, { at, length }) => text.slice(0, at) + HIDDEN_LINK_PLACEHOLDER + text.slice(at + length),
    summary,
  );
}

export function findMatchingLinkTexts(summary: string, isWanted: (target: string) => boolean): string[] {
  return findMatchingLinks(summary, isWanted).map(({ at, length }) => summary.slice(at, at + length));
}

function findMatchingLinks(summary: string, isWanted: (target: string) => boolean): LinkOrTagMatch[] {
  return findLinksAndTags(summary).filter(
    (found) => "link" in found && found.link.target && isWanted(found.link.target),
  );
}

function findSummaryLinks(summary: string): NoteLinkTarget[] {
  return findLinksAndTags(summary).flatMap((found) =>
    "link" in found && found.link.target ? [found.link] : [],
  );
}
