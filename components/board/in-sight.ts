import { usePathname, useSearchParams } from "next/navigation";
import { fold, termsOf } from "@/lib/domain/search/terms";
import { setParams } from "../data/address";
import { useDomain } from "../data/desk";
import { type Filter, filterIn } from "./queries";

// A card that is made under a filter has to stay in sight.

/** Away from the board's tasks, it is only the domain. */
export function useTaskFilter(): Filter {
  const params = useSearchParams();
  const isThere = usePathname() === "/board" && params.get("view") === "tasks";
  return filterIn(isThere ? Object.fromEntries(params) : {}, useDomain());
}

export function caseFieldsUnder({ domain, priority, tag }: Filter) {
  return { domain, priority, tags: tag === undefined ? undefined : [tag] };
}

export function taskFieldsUnder(filter: Filter) {
  const { caseId, assignee } = filter;
  return { ...caseFieldsUnder(filter), assignee, ...(caseId && { caseId, domain: undefined }) };
}

/** A new card can be given a filter's tag, but not its words. Those give way instead. */
export function keepInSight({ q = "" }: Filter, title: string): void {
  const words = fold(title).split(/[^\p{L}\p{N}]+/u);
  if (!termsOf(q).every((term) => words.some((word) => word.startsWith(term)))) setParams({ q: null });
}
