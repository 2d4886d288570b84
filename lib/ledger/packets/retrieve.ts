import type { Packet } from "@/lib/contracts/views/packet";
import { isScaffolding } from "@/lib/domain/notes/layout";
import { marksIn } from "@/lib/domain/notes/marks";
import type { Note } from "@/lib/domain/notes/note";
import { hasPlace } from "@/lib/domain/notes/sections";
import { type Passage, passagesOf, TIER } from "@/lib/domain/packets/excerpts";
import { bestMatches, keywordsOf } from "@/lib/domain/packets/keywords";
import { passageAround } from "@/lib/domain/search/snippet";
import { clip } from "@/lib/domain/text";
import { same } from "@/lib/domain/values";
import { isNotePath, noteName, type NoteRef } from "@/lib/domain/work/note-ref";
import type { Task } from "@/lib/domain/work/task";
import type { Vault } from "@/vault-adapter/vault";
import type { Reading } from "../context";
import { visibleCase } from "../visibility";

type Provenance = Packet["provenance"];

export interface Retrieved extends Pick<Provenance, "retrieval" | "terms" | "leftOut"> {
  passages: Passage[];
  /** The notes that the passages are from, and why each was picked. */
  picked: Map<string, { note: Note; why: string }>;
}

const NEARBY = { neighbours: 4, matches: 4, bytes: 700 };

/** The task's links, then its case's. */
export function linksOf(ctx: Reading, task: Task): (NoteRef & { why: string })[] {
  const parent = visibleCase(ctx, task.caseId);
  const inherited = parent?.noteRefs.filter((ref) => !task.noteRefs.some((own) => same(own, ref))) ?? [];
  return [
    ...task.noteRefs.map((ref) => ({ ...ref, why: "Linked from the task" })),
    ...inherited.map((ref) => ({ ...ref, why: "Linked from its case" })),
  ];
}

export function retrieve(ctx: Reading, task: Task): Retrieved {
  const { vault } = ctx;
  const links = linksOf(ctx, task);
  const found: Retrieved = { retrieval: "complete", terms: [], leftOut: [], passages: [], picked: new Map() };
  if (!vault?.isAvailable()) {
    const why = vault ? "The vault is unavailable" : "Docket has no vault";
    const leftOut = (links.length > 0 ? links : [{ path: "Notes" }]).map(({ path }) => ({ what: path, why }));
    return { ...found, leftOut, retrieval: vault || links.length > 0 ? "unavailable" : "not_needed" };
  }

  for (const link of links) addLinked(found, vault.read(link.path), link);
  const keywords = keywordsOf(task.title, task.nextAction);
  found.terms = [...keywords, ...task.tags.slice(0, 8).map((tag) => `#${tag}`)];
  if (!vault.isIndexed())
    found.leftOut.push({
      what: "Some neighbours and keyword matches",
      why: "The vault is still being indexed",
    });
  // So far, everything left out is something that should have been there.
  if (found.leftOut.length > 0) found.retrieval = "partial";

  const matches = bestMatches(vault.mentioning(keywords, task.tags.slice(0, 8)));
  const neighbours = neighboursOf(
    vault,
    [...found.picked.values()].map(({ note }) => note),
    found.passages,
  );
  // Of many neighbours, those that share the task's words are the likeliest to matter.
  const matching = new Set(matches.map(({ path }) => path));
  neighbours.sort((a, b) => Number(matching.has(b.path)) - Number(matching.has(a.path)));
  addNearby(found, vault, neighbours, { most: NEARBY.neighbours, kind: "neighbours", terms: keywords });
  const mentions = matches.map(({ path, terms }) => ({ path, why: `Mentions ${terms.join(", ")}` }));
  addNearby(found, vault, mentions, { most: NEARBY.matches, kind: "keyword matches", terms: keywords });

  return found.retrieval === "complete" && found.picked.size === 0
    ? { ...found, retrieval: "not_needed" }
    : found;
}

function addLinked(
  found: Retrieved,
  note: Note | undefined,
  { path, heading, why }: NoteRef & { why: string },
): void {
  if (!note || note.problem?.rule === "unreadable") {
    found.leftOut.push({ what: path, why: note?.problem?.detail ?? "It is missing, or hidden from you" });
    return;
  }
  if (heading !== undefined && !hasPlace(note, heading))
    found.leftOut.push({
      what: `${path}#${heading}`,
      why: "The note has no such heading, so the whole note is given",
    });
  const isNew = ({ text }: Passage) =>
    !found.passages.some((other) => other.path === path && other.text.includes(text));
  found.passages.push(...passagesOf(note, heading).filter(isNew));
  if (!found.picked.has(path)) found.picked.set(path, { note, why });
}

function neighboursOf(vault: Vault, linked: Note[], passages: Passage[]): { path: string; why: string }[] {
  const near = linked.slice(0, 8);
  const outgoing = near.flatMap(({ path: source, links }) => {
    // The links that the worker will read come before those elsewhere in the note.
    const read = passages.flatMap(({ path, text }) =>
      path === source ? marksIn(text.slice(0, 20_000)) : [],
    );
    const targets = [...read.flatMap((mark) => ("link" in mark ? [mark.link] : [])), ...links].map(
      ({ target }) => target,
    );
    return [...new Set(targets)].slice(0, 30).flatMap((target) => {
      const path = vault.resolve(target, source);
      return path !== undefined && isNotePath(path) ? [{ path, why: `${noteName(source)} links to it` }] : [];
    });
  });
  const incoming = near.flatMap(({ path: target }) =>
    vault
      .backlinks(target, NEARBY.neighbours * 2)
      .items.map(({ path }) => ({ path, why: `It links to ${noteName(target)}` })),
  );
  return [...outgoing, ...incoming];
}

function addNearby(
  found: Retrieved,
  vault: Vault,
  candidates: { path: string; why: string }[],
  { most, kind, terms }: { most: number; kind: string; terms: string[] },
): void {
  const full = found.picked.size + most;
  for (const { path, why } of candidates) {
    if (found.picked.has(path) || isScaffolding(path)) continue;
    if (found.picked.size === full)
      return void found.leftOut.push({ what: `Further ${kind}`, why: `Only the best ${most} are given` });
    const note = vault.read(path);
    const [first] = note && !note.isTemplate ? passagesOf(note, undefined) : [];
    if (!note || !first) continue;
    const whole = first.heading === "Now" || first.text.length <= NEARBY.bytes;
    const text = whole ? clip(first.text, NEARBY.bytes) : passageAround(first.text, terms, NEARBY.bytes);
    found.passages.push({ path, heading: first.heading, text, tier: TIER.nearby });
    found.picked.set(path, { note, why });
  }
}
