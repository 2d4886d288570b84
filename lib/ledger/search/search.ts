import { parseSearchTerms } from "@/lib/domain/search/terms";
import { sum } from "@/lib/domain/values";
import { compareHitsBestFirst } from "@/lib/search/full-text";
import type { QueryHandler } from "../context";
import { viewPage } from "../paging";
import { isVaultIndexIncomplete } from "../vault/find";
import { searchCards } from "./card-index";

export const search: QueryHandler<"search"> = async (
  ctx,
  { q, kind: kinds = ["note", "case", "task"], domain, ...paging },
) => {
  const terms = parseSearchTerms(q);
  const cardKinds = kinds.filter((kind) => kind !== "note");
  const vault = kinds.includes("note") ? ctx.vault : undefined;
  const cards = cardKinds.length > 0 ? await searchCards(ctx, terms, cardKinds, domain) : undefined;
  const sources = [cards, vault?.search(terms)].filter((found) => found !== undefined);

  // Scores from the two indexes are not comparable, so interleave cards and notes within each tier.
  const hits = sources.flatMap((found) => {
    const places = [0, 0, 0];
    return found.hits.map((hit) => ({ ...hit, rank: (places[hit.tier] = (places[hit.tier] ?? 0) + 1) }));
  });
  return {
    ...viewPage(hits.sort(compareHitsBestFirst), paging, (hit) => hit.show()),
    total: sum(sources.map(({ total }) => total)),
    partial: isVaultIndexIncomplete(vault),
  };
};
