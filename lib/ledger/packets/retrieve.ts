import type { TaskPacket } from "@/lib/contracts/views/packet";
import { isVaultSystemFile } from "@/lib/domain/notes/layout";
import { findLinksAndTags } from "@/lib/domain/notes/links-and-tags";
import type { Note } from "@/lib/domain/notes/note";
import { hasHeadingOrBlock } from "@/lib/domain/notes/sections";
import { type NoteExcerpt, splitNoteIntoExcerpts, EXCERPT_PRIORITY } from "@/lib/domain/packets/excerpts";
import { rankNotesByKeywords, extractKeywords } from "@/lib/domain/packets/keywords";
import { excerptAroundTerms } from "@/lib/domain/search/snippet";
import { truncateToBytes, formatCount } from "@/lib/domain/text";
import { isDeepEqual } from "@/lib/domain/values";
import { isNotePath, noteNameFromPath, type NoteRef } from "@/lib/domain/work/note-ref";
import type { Task } from "@/lib/domain/work/task";
import type { Vault } from "@/vault-adapter/vault";
import type { ReadContext } from "../context";
import { listCaseProjectNotes } from "../grants/current-work-access";
import { isHiddenLink } from "../vault/hidden-links";
import { redactNote } from "../vault/redact-note";
import { maySeeCaseName, getCaseIfVisible } from "../visibility";

type Provenance = TaskPacket["provenance"];

export interface RetrievedPacketNotes extends Pick<Provenance, "retrieval" | "terms" | "leftOut"> {
  passages: NoteExcerpt[];
  /** The notes that the excerpts come from, by path, with the reason that each was picked. */
  picked: Map<string, { note: Note; why: string }>;
}

const MISSING_OR_HIDDEN_REASON = "It is missing, or hidden from you";

const RELATED_NOTE_LIMITS = { neighbours: 4, "keyword matches": 4, bytes: 700 };

/**
 * Returns the task's note links, followed by its case's. If the reader may see only the case's name, only the case's
 * project notes are included.
 */
export function listPacketLinks(ctx: ReadContext, task: Task) {
  const own = task.noteRefs.map((ref) => ({ ...ref, cardId: task.id, why: "Linked from the task" }));
  const { caseId } = task;
  if (caseId === null || !maySeeCaseName(ctx, task)) return own;
  const inherited = (getCaseIfVisible(ctx, caseId)?.noteRefs ?? listCaseProjectNotes(ctx, caseId))
    .filter((ref) => !task.noteRefs.some((other) => isDeepEqual(other, ref)))
    .map((ref) => ({ ...ref, cardId: caseId, why: "Linked from its case" }));
  return [...own, ...inherited];
}

export function retrieveNotesForPacket(ctx: ReadContext, task: Task): RetrievedPacketNotes {
  const { vault } = ctx;
  const all = listPacketLinks(ctx, task);
  const links = all.filter(({ cardId, path }) => !isHiddenLink(ctx, cardId, path));
  const hidden = all.length - links.length;
  const leftOut =
    hidden > 0 ? [{ what: formatCount(hidden, "hidden link"), why: MISSING_OR_HIDDEN_REASON }] : [];
  const found: RetrievedPacketNotes = {
    retrieval: "complete",
    terms: [],
    leftOut,
    passages: [],
    picked: new Map(),
  };
  if (!vault?.isAvailable()) {
    const why = vault ? "The vault is unavailable" : "Docket has no vault";
    leftOut.push(
      ...(links.length > 0 ? links : [{ path: "Notes" }]).map(({ path }) => ({ what: path, why })),
    );
    return { ...found, retrieval: vault || links.length > 0 ? "unavailable" : "not_needed" };
  }

  for (const link of links) addLinkedNote(found, readRedactedNote(ctx, link.path), link);
  const keywords = extractKeywords(task.title, task.nextAction);
  found.terms = [...keywords, ...task.tags.slice(0, 8).map((tag) => `#${tag}`)];
  if (!vault.isIndexed())
    leftOut.push({ what: "Some neighbours and keyword matches", why: "The vault is still being indexed" });
  // Everything left out up to this point should have been included, so the retrieval is partial.
  if (found.leftOut.length > 0) found.retrieval = "partial";

  const matches = rankNotesByKeywords(vault.findMentions(keywords, task.tags.slice(0, 8)));
  const linked = [...found.picked.values()].map(({ note }) => note);
  const neighbours = findNeighbourNotes(vault, linked, found.passages);
  // Put first the neighbours that contain the task's keywords, because they are the most likely to matter.
  const matching = new Set(matches.map(({ path }) => path));
  neighbours.sort((a, b) => Number(matching.has(b.path)) - Number(matching.has(a.path)));
  addRelatedNotes(found, ctx, neighbours, "neighbours", keywords);
  const mentions = matches.map(({ path, terms }) => ({ path, why: `Mentions ${terms.join(", ")}` }));
  addRelatedNotes(found, ctx, mentions, "keyword matches", keywords);

  return found.retrieval === "complete" && found.picked.size === 0
    ? { ...found, retrieval: "not_needed" }
    : found;
}

function readRedactedNote(ctx: ReadContext, path: string) {
  const note = ctx.vault?.read(path);
  return note && redactNote(ctx, note);
}

function addLinkedNote(
  found: RetrievedPacketNotes,
  note: Note | undefined,
  { path, heading, why }: NoteRef & { why: string },
) {
  if (!note || note.problem?.rule === "unreadable") {
    found.leftOut.push({ what: path, why: note?.problem?.detail ?? MISSING_OR_HIDDEN_REASON });
    return;
  }
  if (heading !== undefined && !hasHeadingOrBlock(note, heading))
    found.leftOut.push({
      what: `${path}#${heading}`,
      why: "The note has no such heading, so the whole note is given",
    });
  const isNew = ({ text }: NoteExcerpt) =>
    !found.passages.some((other) => other.path === path && other.text.includes(text));
  found.passages.push(...splitNoteIntoExcerpts(note, heading).filter(isNew));
  if (!found.picked.has(path)) found.picked.set(path, { note, why });
}

function findNeighbourNotes(vault: Vault, linked: Note[], passages: NoteExcerpt[]) {
  const near = linked.slice(0, 8);
  const outgoing = near.flatMap(({ path: source, links }) => {
    // Links inside the included excerpts come before links elsewhere in the note.
    const read = passages.flatMap(({ path, text }) =>
      path === source ? findLinksAndTags(text.slice(0, 20_000)) : [],
    );
    const targets = [...read.flatMap((mark) => ("link" in mark ? [mark.link] : [])), ...links].map(
      ({ target }) => target,
    );
    return [...new Set(targets)].slice(0, 30).flatMap((target) => {
      const path = vault.resolve(target, source);
      return path !== undefined && isNotePath(path)
        ? [{ path, why: `${noteNameFromPath(source)} links to it` }]
        : [];
    });
  });
  const incoming = near.flatMap(({ path: target }) =>
    vault
      .backlinks(target, RELATED_NOTE_LIMITS.neighbours * 2)
      .items.map(({ path }) => ({ path, why: `It links to ${noteNameFromPath(target)}` })),
  );
  return [...outgoing, ...incoming];
}

function addRelatedNotes(
  found: RetrievedPacketNotes,
  ctx: ReadContext,
  candidates: { path: string; why: string }[],
  kind: "neighbours" | "keyword matches",
  terms: string[],
) {
  const most = RELATED_NOTE_LIMITS[kind];
  const full = found.picked.size + most;
  for (const { path, why } of candidates) {
    if (found.picked.has(path) || isVaultSystemFile(path)) continue;
    if (found.picked.size === full)
      return void found.leftOut.push({ what: `Further ${kind}`, why: `Only the best ${most} are given` });
    const note = readRedactedNote(ctx, path);
    const [first] = note && !note.isTemplate ? splitNoteIntoExcerpts(note, undefined) : [];
    if (!note || !first) continue;
    const whole = first.heading === "Now" || first.text.length <= RELATED_NOTE_LIMITS.bytes;
    const text = whole
      ? truncateToBytes(first.text, RELATED_NOTE_LIMITS.bytes)
      : excerptAroundTerms(first.text, terms, RELATED_NOTE_LIMITS.bytes);
    found.passages.push({ path, heading: first.heading, text, tier: EXCERPT_PRIORITY.nearby });
    found.picked.set(path, { note, why });
  }
}
