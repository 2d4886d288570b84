import { formatSnippetProperties } from "@/lib/domain/notes/properties";
import { redactHiddenMentions } from "@/lib/domain/notes/redact-mentions";
import { fileNameLookupKey } from "@/lib/domain/notes/resolve";
import { parseSearchTerms } from "@/lib/domain/search/terms";
import { noteNameFromPath } from "@/lib/domain/work/note-ref";
import type { StatementCache } from "@/lib/search/cache-file";
import { findIdsWithTerm } from "@/lib/search/full-text";
import type { NoteMetadata } from "./schema";
import type { IndexView } from "./visibility";

// Detects notes that were both renamed and edited. Such a note has a new file identity and a new digest, so it is
// recognised by the phrases in its text.

const LIMITS = { phrases: 32, holders: 20, atOnce: 200, remembered: 5000, offered: 3 };
/** How far apart a note's removal and its replacement's arrival may be. A sync tool can do the two in either order. */
const MOVE_WINDOW_MS = 120_000;

/**
 * Records a sample of each removed note's phrases, and must be called before the notes leave the index. A note whose
 * file is already indexed under another path is skipped.
 */
export function recordRemovedNotes(query: StatementCache, ids: number[], now: number): void {
  const notes = query<{ id: number; facts: string; body: string }>(
    `select id, facts, body from files join contents using (id) where id in (select value from json_each(?))
     and not exists (select 1 from files other where other.identity = files.identity and other.id <> files.id) limit +?`,
  ).all(JSON.stringify(ids), LIMITS.atOnce);
  for (const { id, facts, body } of notes) {
    // The properties stored after the body are cut off, because they are too similar between notes to identify one.
    const described = formatSnippetProperties((JSON.parse(facts) as NoteMetadata).properties).join("\n");
    query(
      "replace into gone select path, key, sensitivity, identity, ?, arrived, ?, null from files where id = ?",
    ).run(JSON.stringify(samplePhrases(body.slice(0, body.length - described.length))), now, id);
  }
  if (notes.length > 0)
    query("delete from gone where rowid <= (select max(rowid) from gone) - ?").run(LIMITS.remembered);
}

/** Returns a sample of pairs of adjacent words, taken evenly from across the text. */
function samplePhrases(text: string): string[] {
  const words = redactHiddenMentions(text.slice(0, 100_000)).match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  const pairs = [...new Set(words.slice(1).map((_, at) => words.slice(at, at + 2).join(" ")))];
  const step = Math.ceil(pairs.length / LIMITS.phrases);
  return pairs.filter((_, at) => at % step === 0);
}

/**
 * Matches each recently removed note to the note that it became. Only notes that arrived at about that time are
 * candidates.
 */
export function detectMovedNotes(query: StatementCache, now: number): void {
  const recent = query<{ path: string; phrases: string; arrived: number; leftAt: number }>(
    `select path, phrases, arrived, left_at as leftAt from gone where left_at >= ? and became is null
     and not exists (select 1 from files where files.path = gone.path)`,
  ).all(now - MOVE_WINDOW_MS);
  if (recent.length === 0) return;
  const arrivals = query<{ id: number; path: string; arrived: number }>(
    "select id, path, arrived from files where is_note and arrived >= ?",
  ).all(now - 2 * MOVE_WINDOW_MS);

  for (const gone of recent) {
    const newcomers = arrivals.filter(
      ({ arrived }) => arrived > gone.arrived && arrived >= gone.leftAt - MOVE_WINDOW_MS,
    );
    if (newcomers.length === 0) continue;
    const ids = new Set(newcomers.map(({ id }) => id));
    // A phrase that also appears in an older note, such as text from a template, is no evidence of a move.
    const evidence = findIdsByPhrase(query, gone.phrases).filter((holders) =>
      holders.every((id) => ids.has(id)),
    );
    const shared = countOccurrences(evidence);
    const [only, another] = newcomers.filter(({ id, path }) => {
      const count = shared.get(id) ?? 0;
      return fileNameLookupKey(path) === fileNameLookupKey(gone.path)
        ? count > 0
        : count >= Math.max(2, evidence.length / 2);
    });
    if (only && !another) query("update gone set became = ? where path = ?").run(only.path, gone.path);
  }
}

/**
 * Returns the notes that a missing note may have become, ranked by how far they share its name, phrases and title
 * words.
 */
export function queryLikelyMovedPaths({ query, visible }: IndexView, path: string): string[] {
  const phrases = query<string>(`select phrases from gone where path = ? and ${visible}`).pluck().get(path);
  const words = parseSearchTerms(noteNameFromPath(path));
  const clues = [
    [query<number>("select id from files where name = ?").pluck().all(fileNameLookupKey(path))],
    findIdsByPhrase(query, phrases ?? "[]"),
    words.map((word) => findIdsWithTerm(query, "names", word, 10 * LIMITS.holders)),
  ];
  const scores = new Map<number, number>();
  for (const lists of clues)
    for (const [id, count] of countOccurrences(lists))
      scores.set(id, (scores.get(id) ?? 0) + count / lists.length);

  const pathOf = query<string>(`select path from files where id = ? and is_note and ${visible}`).pluck();
  return [...scores]
    .filter(([, score]) => score >= 0.3)
    .sort(([oneId, one], [otherId, other]) => other - one || otherId - oneId)
    .flatMap(([id]) => pathOf.get(id) ?? [])
    .filter((other) => other !== path)
    .slice(0, LIMITS.offered);
}

function findIdsByPhrase(query: StatementCache, phrases: string): number[][] {
  return (JSON.parse(phrases) as string[]).map((phrase) =>
    findIdsWithTerm(query, "words", phrase, LIMITS.holders),
  );
}

function countOccurrences(lists: number[][]): Map<number, number> {
  const counts = new Map<number, number>();
  for (const id of lists.flat()) counts.set(id, (counts.get(id) ?? 0) + 1);
  return counts;
}
