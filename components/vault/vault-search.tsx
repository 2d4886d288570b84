import { keepPreviousData } from "@tanstack/react-query";
import { FileText } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { useEffect, useRef } from "react";
import { INPUT_LIMITS } from "@/lib/contracts/limits";
import type { VaultView } from "@/lib/contracts/views/vault";
import { formatCount } from "@/lib/domain/text";
import { noteHref, setQueryParams } from "../data/urls";
import { useSelectedDomain } from "../data/session";
import { useNavigate } from "../data/navigation";
import { api, usePagedList } from "../data/queries";
import { createArrowKeyFocusHandler } from "../ui/arrow-key-focus";
import { TextField } from "../ui/fields";
import { isImeComposing } from "../ui/form";
import { PagedListFooter, RowList, PageSection } from "../ui/page";
import { TimeAgo } from "../ui/time";
import { formatFolderBreadcrumb } from "../labels/vault";
import { HighlightedMatches } from "./highlighted-matches";
import { VaultUnavailableNotice } from "./no-vault";
import { SearchResultRow } from "./result-row";
import { searchResultHref, SEARCH_RESULT_ICONS, SearchResultLocation } from "./search-result";

export function VaultSearch({ state }: Pick<VaultView, "state">) {
  const go = useNavigate();
  const domain = useSelectedDomain();
  const q = useSearchParams().get("q") ?? "";
  const box = useRef<HTMLInputElement>(null);
  // The URL lags behind the typing, so copy its value into the input only when the input is not focused.
  useEffect(() => {
    if (box.current && box.current !== document.activeElement) box.current.value = q;
  }, [q]);

  // Enter opens the best match for the typed text, even if the displayed results are still for an earlier
  // query.
  const openBest = async (typed: string) => {
    const found = await api("search", { q: typed, domain, limit: 1 }).catch(() => undefined);
    if (found?.items[0]) go(searchResultHref(found.items[0]));
  };

  return (
    <div className="flex flex-col gap-4" onKeyDown={createArrowKeyFocusHandler("input, [data-item]")}>
      <TextField
        ref={box}
        hideLabel
        type="search"
        label="Search cards and notes"
        name="q"
        placeholder="Search cards and notes"
        maxLength={INPUT_LIMITS.title}
        defaultValue={q}
        onChange={({ target }) => setQueryParams({ q: target.value || null }, "replace")}
        onKeyDown={(event) => {
          if (event.key === "Enter" && !isImeComposing(event)) void openBest(event.currentTarget.value);
        }}
      />
      {q.trim() ? (
        <SearchResultList q={q} state={state} />
      ) : state === "none" || state === "unavailable" ? (
        <VaultUnavailableNotice state={state} />
      ) : (
        <RecentNotes indexing={state === "indexing"} />
      )}
    </div>
  );
}

function SearchResultList({ q, state }: { q: string } & Pick<VaultView, "state">) {
  const results = usePagedList(
    "search",
    { q, domain: useSelectedDomain() },
    { placeholderData: keepPreviousData },
  );
  const why = state === "unavailable" ? "the vault is unavailable" : "the vault is still being indexed";
  return (
    <section aria-label="Results" className="flex flex-col gap-2">
      <p role="status" className="text-muted empty:hidden">
        {results.total > 0 && `${formatCount(results.total, "result")}. `}
        {results.firstPage?.partial && `Notes may be missing or out of date, because ${why}.`}
      </p>
      <RowList>
        {results.items.map((result) => (
          <SearchResultRow
            key={result.path ?? result.id}
            href={searchResultHref(result)}
            icon={SEARCH_RESULT_ICONS[result.kind]}
            title={<HighlightedMatches text={result.title} query={q} />}
            aside={<SearchResultLocation result={result} />}
          >
            {result.snippet && <HighlightedMatches text={result.snippet} query={q} />}
          </SearchResultRow>
        ))}
      </RowList>
      <PagedListFooter list={results} empty="No card or note has all of those words." />
    </section>
  );
}

function RecentNotes({ indexing }: { indexing: boolean }) {
  const notes = usePagedList("listNotes", {});
  return (
    <PageSection title="Recently changed">
      <RowList>
        {notes.items.map(({ path, title, modifiedAt }) => (
          <SearchResultRow
            key={path}
            href={noteHref({ path })}
            icon={FileText}
            title={title}
            aside={
              <>
                {formatFolderBreadcrumb(path) && `${formatFolderBreadcrumb(path)} · `}
                <TimeAgo at={modifiedAt} />
              </>
            }
          />
        ))}
      </RowList>
      <PagedListFooter
        list={notes}
        empty={indexing ? "Notes appear here as they are read." : "The vault holds no Markdown files yet."}
      />
    </PageSection>
  );
}
