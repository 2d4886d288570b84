import { keepPreviousData } from "@tanstack/react-query";
import { ArrowRight, Plus } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "../data/navigation";
import { useApiQuery, tryApi } from "../data/queries";
import { useDomain, useCan } from "../data/session";
import { formatRequestError } from "../labels/refusal";
import { KeyboardKey } from "../ui/keyboard-key";
import { HighlightedMatches } from "../vault/highlighted-matches";
import { searchResultHref, SEARCH_RESULT_ICONS, SearchResultLocation } from "../vault/search-result";
import type { PaletteCommand } from "./commands";
import { type ListOption, SearchableListDialog, matchesWordPrefixes } from "./searchable-list";

interface Props {
  commands: PaletteCommand[];
  /** Creates a to-do from the typed text. If undefined, the palette does not offer to do so. */
  onCapture: ((line: string) => void) | undefined;
  onClose: () => void;
}

const MAX_SEARCH_RESULTS = 8;

export function CommandPalette({ commands, onCapture, onClose }: Props) {
  const go = useNavigate();
  const [typed, setTyped] = useState("");
  const q = typed.trim();
  const domain = useDomain();
  const searches = useCan("search") && q !== "";
  const search = useApiQuery(
    "search",
    { q, domain, limit: MAX_SEARCH_RESULTS },
    { enabled: searches, placeholderData: keepPreviousData },
  );
  const isBehind = searches && (search.isPending || search.isPlaceholderData);

  const matching = commands
    .filter(({ group, label, also = "", rare }) =>
      q ? matchesWordPrefixes(`${group} ${label} ${also}`, q) : !rare,
    )
    .map(commandToOption);
  const found = ((searches && search.data?.items) || []).map((result): ListOption => ({
    value: searchResultHref(result),
    group: domain ? `Notes, and cards in ${domain}` : "Cards and notes",
    icon: SEARCH_RESULT_ICONS[result.kind],
    words: <HighlightedMatches text={result.title} query={q} />,
    aside: <SearchResultLocation result={result} />,
    run: () => go(searchResultHref(result)),
  }));
  const capture =
    onCapture && q
      ? { value: "capture", group: "New", icon: Plus, words: `Add a to-do: ${q}`, run: () => onCapture(q) }
      : undefined;
  const awaitBest = async () => {
    const [best] = (await tryApi("search", { q, domain, limit: 1 }))?.items ?? [];
    return best ? () => go(searchResultHref(best)) : capture?.run;
  };

  return (
    <SearchableListDialog
      title="Search and commands"
      placeholder="Search cards and notes, or type a command"
      typed={typed}
      onType={setTyped}
      // Offer "Add a to-do" only once the search has finished, so that it is not the highlighted option while
      // the results are loading.
      choices={[...matching, ...found, ...(capture && !isBehind ? [capture] : [])]}
      awaitBest={isBehind && matching.length === 0 ? awaitBest : undefined}
      status={
        searches && search.error
          ? formatRequestError(search.error)
          : isBehind && matching.length + found.length === 0 && "Searching…"
      }
      onClose={onClose}
    />
  );
}

function commandToOption(
  { group, label, icon = ArrowRight, keys, run }: PaletteCommand,
  at: number,
): ListOption {
  const aside = keys?.split(/(?<!Mod) /).map((key, place) => <KeyboardKey hint key={place} name={key} />);
  return { value: `${at} ${label}`, group, icon, words: label, aside, run };
}
