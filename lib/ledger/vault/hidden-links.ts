// A card can be visible to people who may not see a note that it links to. They are told that a link is hidden, but
// not the note's name.
import { eq, sql } from "drizzle-orm";
import { cachedStatement } from "@/db/queries";
import { linkedNotes } from "@/db/schema";
import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import { maySeeNoteAtPath, FULL_VISIBILITY, maxSensitivityOnAllCards } from "@/lib/domain/grants/visibility";
import { findLinkCandidates, fileNameLookupKey } from "@/lib/domain/notes/resolve";
import {
  HIDDEN_LINK_PLACEHOLDER,
  findMatchingLinkTexts,
  redactHiddenLinks,
} from "@/lib/domain/notes/summary-links";
import { distinct } from "@/lib/domain/values";
import type { CardFields } from "@/lib/domain/work/card";
import { noteNameFromPath, type NoteRef } from "@/lib/domain/work/note-ref";
import type { ReadContext } from "../context";
import { findFirstAuthorOfLink, findFirstAuthorOfText } from "../history/authorship";
import { noteWriteRows } from "../tables";

/** The fields of a card or card event that can contain a note's name. */
interface NoteNamingFields {
  noteRefs?: NoteRef[];
  summary?: string;
  sourceRefs?: string[];
  trackedLine?: { path: string } | null;
  closeout?: { noteRefs: NoteRef[]; log?: string | undefined } | null;
}

export function maySeeAllNotes({ vault, actor }: ReadContext) {
  return !vault || maxSensitivityOnAllCards(actor.visibility) === "highly_restricted";
}

/**
 * Where a link is shown. History is stricter, and names only notes that the reader can open now, because the
 * sensitivity of a note that has since moved or been deleted is unknown.
 */
type LinkViewMode = "now" | "in history";

/**
 * Returns true if the reader may not see the note at the path, including a note that is queued or has gone missing.
 */
export function isHiddenNote(ctx: ReadContext, path: string, mode: LinkViewMode = "now") {
  const { db, vault } = ctx;
  if (!vault || maySeeAllNotes(ctx) || vault.read(path)) return false;
  if (
    mode === "in history" ||
    !vault.sensitivityOf(path) ||
    vault.withVisibility(FULL_VISIBILITY, {}).read(path)
  )
    return true;
  const queued = noteWriteRows
    .allBy(db, "nameKey", fileNameLookupKey(path))
    .find((write) => write.path === path && write.state === "pending")?.edit;
  const known =
    queued?.action === "create"
      ? SENSITIVITIES.find((level) => level === queued.properties.sensitivity)
      : lastKnownSensitivityQuery(db).get({ path })?.sensitivity;
  return !maySeeNoteAtPath(ctx.actor, path, known ?? "normal");
}

const lastKnownSensitivityQuery = cachedStatement((db) =>
  db
    .select({ sensitivity: linkedNotes.sensitivity })
    .from(linkedNotes)
    .where(eq(linkedNotes.path, sql.placeholder("path")))
    .prepare(),
);

/**
 * Returns true if a card's link must be hidden from the reader. The link's author always sees it; otherwise an agent
 * could add links to a draft to find out which hidden notes exist.
 */
export function isHiddenLink(ctx: ReadContext, cardId: string, path: string, mode?: LinkViewMode) {
  return isHiddenNote(ctx, path, mode) && findFirstAuthorOfLink(ctx, cardId, path)?.actorId !== ctx.actor.id;
}

/** Returns the note links that the reader may see, and the number of hidden links. */
export function visibleLinksAndHiddenCount(
  ctx: ReadContext,
  { id, noteRefs }: { id: string; noteRefs: NoteRef[] },
) {
  const shown = noteRefs.filter(({ path }) => !isHiddenLink(ctx, id, path));
  return { noteRefs: shown, hiddenLinks: noteRefs.length - shown.length };
}

export function withoutHiddenLinks<T extends NoteNamingFields>(
  ctx: ReadContext,
  cardId: string,
  fields: T,
  mode?: LinkViewMode,
): T {
  if (maySeeAllNotes(ctx)) return fields;
  const { noteRefs, summary, sourceRefs, trackedLine, closeout } = fields;
  const isHidden = ({ path }: { path: string }) => isHiddenLink(ctx, cardId, path, mode);
  const hidden = noteRefs?.filter(isHidden) ?? [];
  return {
    ...fields,
    ...(noteRefs && { noteRefs: noteRefs.filter((link) => !hidden.includes(link)) }),
    ...(summary && {
      summary: redactHiddenLinks(summary, createHiddenTargetTest(ctx, cardId, hidden, mode)),
    }),
    ...(sourceRefs && {
      sourceRefs: sourceRefs.filter(
        (ref) => !hidden.some(({ path }) => ref.includes(noteNameFromPath(path))),
      ),
    }),
    ...(trackedLine && isHidden(trackedLine) && { trackedLine: null }),
    // Also remove the Log line, because it is part of the hidden note's text.
    ...(closeout?.noteRefs.some(isHidden) && {
      closeout: {
        ...closeout,
        noteRefs: closeout.noteRefs.filter((link) => !isHidden(link)),
        log: undefined,
      },
    }),
  };
}

/**
 * Returns a function that tests whether a link target in a card's text must be hidden. `hidden` is the card's hidden
 * links.
 */
function createHiddenTargetTest(ctx: ReadContext, cardId: string, hidden: NoteRef[], mode?: LinkViewMode) {
  const paths = hidden.map(({ path }) => path);
  return (target: string) => {
    if (ctx.vault?.resolve(target, "") !== undefined) return false;
    const meant =
      ctx.vault?.withVisibility(FULL_VISIBILITY, {}).resolve(target, "") ??
      findLinkCandidates(target, "", paths)[0];
    return (
      (meant !== undefined || mode === "in history") &&
      findFirstAuthorOfText(ctx, cardId, target)?.actorId !== ctx.actor.id
    );
  };
}

/**
 * Returns an edit's link fields with the card's hidden links added back, so that an editor cannot remove links unseen.
 */
export function preserveHiddenLinks(
  ctx: ReadContext,
  present: (CardFields & { id: string }) | undefined,
  asked: Partial<CardFields>,
): Partial<CardFields> {
  if (!present || maySeeAllNotes(ctx)) return {};
  const hidden = present.noteRefs.filter(({ path }) => isHiddenLink(ctx, present.id, path));
  const texts = findMatchingLinkTexts(present.summary, createHiddenTargetTest(ctx, present.id, hidden));
  const shown = withoutHiddenLinks(ctx, present.id, present).sourceRefs;
  return {
    ...(asked.noteRefs && { noteRefs: distinct([...asked.noteRefs, ...hidden]) }),
    ...(asked.summary && {
      summary: asked.summary.replaceAll(HIDDEN_LINK_PLACEHOLDER, (mark) => texts.shift() ?? mark),
    }),
    ...(asked.sourceRefs && {
      sourceRefs: distinct([
        ...asked.sourceRefs,
        ...present.sourceRefs.filter((ref) => !shown.includes(ref)),
      ]),
    }),
  };
}
