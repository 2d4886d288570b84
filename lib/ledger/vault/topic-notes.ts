import { INPUT_LIMITS } from "@/lib/contracts/limits";
import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import { detectEntityKind } from "@/lib/domain/intake/entity";
import { isTemplatePath } from "@/lib/domain/notes/dated-entries";
import { isTopicNote } from "@/lib/domain/notes/project-note";
import { matchTitleToTopic, type TopicNote } from "@/lib/domain/notes/topic-match";
import { parseSearchTerms } from "@/lib/domain/search/terms";
import { distinct, isAtLeastOnScale, maxOnScale } from "@/lib/domain/values";
import type { Case } from "@/lib/domain/work/case";
import { type NoteRef, noteNameFromPath } from "@/lib/domain/work/note-ref";
import type { ReadContext, WriteContext } from "../context";
import { newId } from "../ids";
import { queueNoteWrite } from "./note-writes";

// A case's topic is the project or area that it belongs to. The case and that note link to each other.

const MAX_CANDIDATES = 200;

/** Lists the notes in the folders for projects and areas whose name or alias shares a word with a title. */
function listCandidates({ vault, settings }: ReadContext, title: string): TopicNote[] {
  const named = parseSearchTerms(title);
  if (!vault || named.length === 0) return [];
  const { projects, areas } = vault.folders(settings.vaultFolders);
  return vault.findNotesIn([projects, areas], { named }, MAX_CANDIDATES).flatMap((path) => {
    const note = vault.read(path);
    const isCandidate = note && !isTemplatePath(path) && !detectEntityKind(note.properties);
    return isCandidate ? { path, name: noteNameFromPath(path), aliases: note.aliases } : [];
  });
}

export function isTopicPath({ vault, settings }: ReadContext, path: string): boolean {
  if (!vault) return false;
  const note = vault.read(path) ?? (vault.isAvailable() ? undefined : { path, properties: {} });
  return note !== undefined && isTopicNote(note, () => vault.folders(settings.vaultFolders));
}

export function listTopicPathsOfCase(ctx: ReadContext, { noteRefs }: Pick<Case, "noteRefs">): string[] {
  return distinct(noteRefs.map(({ path }) => path)).filter((path) => isTopicPath(ctx, path));
}

type CaseToLink = Pick<Case, "title" | "noteRefs" | "sensitivity">;

/** Returns a case's links, with the note that its title names if the case has no project or area yet. */
export function withTopicNote(ctx: ReadContext, card: CaseToLink): NoteRef[] {
  const path = findTopicOfTitle(ctx, card);
  const isWanted =
    path && card.noteRefs.length < INPUT_LIMITS.list && listTopicPathsOfCase(ctx, card).length === 0;
  return isWanted ? [...card.noteRefs, { path }] : card.noteRefs;
}

/** If the old title named the same note, then somebody has taken its link away, and it is not put back. */
export function withTopicNoteAfterRename(ctx: ReadContext, card: CaseToLink, oldTitle: string): NoteRef[] {
  const isSame = findTopicOfTitle(ctx, card) === findTopicOfTitle(ctx, { ...card, title: oldTitle });
  return isSame ? card.noteRefs : withTopicNote(ctx, card);
}

function findTopicOfTitle(
  ctx: ReadContext,
  { title, noteRefs, sensitivity }: CaseToLink,
): string | undefined {
  const { vault } = ctx;
  if (!vault) return undefined;
  // A project note outside the usual folders is found by its exact name.
  const namesake = vault.resolve(title, "");
  const listed = listCandidates(ctx, title);
  if (namesake && !listed.some(({ path }) => path === namesake) && isTopicPath(ctx, namesake))
    listed.push({ path: namesake, name: title, aliases: [] });

  const sharesPerson = ({ path }: TopicNote) =>
    vault.read(path)?.links.some(({ target }) => {
      const linked = vault.resolve(target, path);
      return noteRefs.some((ref) => ref.path === linked);
    }) ?? false;
  const path = matchTitleToTopic(title, listed, sharesPerson)?.path;
  if (!path || !isTopicPath(ctx, path)) return undefined;
  // Even a hidden link would tell the case's readers that a restricted note has this name.
  const level = vault.read(path)?.sensitivity ?? vault.indexedSensitivityOf(path) ?? "restricted";
  return isAtLeastOnScale(SENSITIVITIES, maxOnScale(SENSITIVITIES, sensitivity, "private"), level)
    ? path
    : undefined;
}

/** Brings the `cases` property up to date in each project or area note that a case has gained or lost. */
export function queueTopicCaseLists(tx: WriteContext, before: NoteRef[], after: NoteRef[]): void {
  const onlyIn = (some: NoteRef[], others: NoteRef[]) =>
    some.filter(({ path }) => !others.some((other) => other.path === path));
  for (const path of listTopicPathsOfCase(tx, {
    noteRefs: [...onlyIn(after, before), ...onlyIn(before, after)],
  }))
    queueNoteWrite(tx, {
      id: newId("write", tx.now),
      action: "cases",
      path,
      vaultPath: tx.settings.vaultPath ?? "",
      edit: { action: "entry", lines: [] },
    });
}
