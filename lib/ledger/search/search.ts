import { parseQuestionTerms } from "@/lib/domain/answers/terms";
import type { SearchResultItem } from "@/lib/domain/search/results";
import { isQuestion, parseSearchTerms } from "@/lib/domain/search/terms";
import { sum } from "@/lib/domain/values";
import { compareHitsBestFirst } from "@/lib/search/full-text";
import type { QueryHandler, ReadContext } from "../context";
import { viewPage } from "../paging";
import { isVaultIndexIncomplete } from "../vault/find";
import { searchCards } from "./card-index";

interface SearchScope {
  kinds: SearchResultItem["kind"][];
  domain?: string | undefined;
}

const EVERYTHING: SearchScope = { kinds: ["note", "case", "task"] };

export const search: QueryHandler<"search"> = async (
  ctx,
  { q, kind: kinds = EVERYTHING.kinds, domain, ...paging },
) => {
  const scope = { kinds, domain };
  const exact = await searchAllTerms(ctx, parseSearchTerms(q), scope);
  const { hits, total }: { hits: { show(): SearchResultItem }[]; total: number } =
    exact.total === 0 && isQuestion(q) ? await searchAnyTerm(ctx, parseQuestionTerms(q), scope) : exact;
  return {
    ...viewPage(hits, paging, (hit) => hit.show()),
    total,
    partial: kinds.includes("note") && isVaultIndexIncomplete(ctx.vault),
  };
};

async function searchAllTerms(ctx: ReadContext, terms: string[], scope: SearchScope) {
  const sources = await searchBothIndexes(ctx, terms, scope);
  // Scores from the two indexes are not comparable, so interleave cards and notes within each tier.
  const hits = sources.flatMap((found) => {
    const places = [0, 0, 0];
    return found.hits.map((hit) => ({ ...hit, rank: (places[hit.tier] = (places[hit.tier] ?? 0) + 1) }));
  });
  return { hits: hits.sort(compareHitsBestFirst), total: sum(sources.map(({ total }) => total)) };
}

/** Ranks by the terms that a card or note holds. A term counts for more if it is rare, or is in the title. */
export async function searchAnyTerm(ctx: ReadContext, terms: string[], scope = EVERYTHING) {
  const found = new Map<string, { score: number; rank: number; show(): SearchResultItem }>();
  for (const term of terms) {
    const sources = await searchBothIndexes(ctx, [term], scope);
    const rarity = 1 / Math.log2(sum(sources.map(({ total }) => total)) + 3);
    for (const [index, { hits }] of sources.entries())
      for (const hit of hits) {
        const key = `${index} ${hit.id}`;
        const { score = 0, rank = 0 } = found.get(key) ?? {};
        const weight = rarity * (hit.tier < 2 ? 1.5 : 1);
        found.set(key, { score: score + weight, rank: rank + hit.rank, show: hit.show });
      }
  }
  return {
    hits: [...found.values()].sort((a, b) => b.score - a.score || a.rank - b.rank),
    total: found.size,
  };
}

async function searchBothIndexes(ctx: ReadContext, terms: string[], { kinds, domain }: SearchScope) {
  const cardKinds = kinds.filter((kind) => kind !== "note");
  const cards = cardKinds.length > 0 ? await searchCards(ctx, terms, cardKinds, domain) : undefined;
  const notes = kinds.includes("note") ? ctx.vault?.search(terms) : undefined;
  return [cards, notes].filter((found) => found !== undefined);
}
