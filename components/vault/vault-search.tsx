import { keepPreviousData } from "@tanstack/react-query";
import { FileText } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { useEffect, useRef } from "react";
import { LIMITS } from "@/lib/contracts/limits";
import type { VaultView } from "@/lib/contracts/views/vault";
import { counted } from "@/lib/domain/text";
import { noteHref, setParams } from "../data/address";
import { useDomain } from "../data/desk";
import { useGo } from "../data/go";
import { api, useList } from "../data/queries";
import { moveWithArrows } from "../ui/arrows";
import { TextField } from "../ui/fields";
import { isComposing } from "../ui/form";
import { ListEnd, Rows, Section } from "../ui/page";
import { Ago } from "../ui/time";
import { folderTrail } from "../words/vault";
import { Matched } from "./matched";
import { NoVault } from "./no-vault";
import { ResultRow } from "./result-row";
import { hrefOfResult, RESULT_ICONS, WhereItIs } from "./search-result";

export function VaultSearch({ state }: Pick<VaultView, "state">) {
  const go = useGo();
  const domain = useDomain();
  const q = useSearchParams().get("q") ?? "";
  const box = useRef<HTMLInputElement>(null);
  // The address trails the typing, so it only sets the box when something else has changed it.
  useEffect(() => {
    if (box.current && box.current !== document.activeElement) box.current.value = q;
  }, [q]);

  // Enter means the best match for what is typed, even if the list has not caught up.
  const openBest = async (typed: string) => {
    const found = await api("search", { q: typed, domain, limit: 1 }).catch(() => undefined);
    if (found?.items[0]) go(hrefOfResult(found.items[0]));
  };

  return (
    <div className="flex flex-col gap-4" onKeyDown={moveWithArrows("input, [data-item]")}>
      <TextField
        ref={box}
        hideLabel
        type="search"
        label="Search cards and notes"
        name="q"
        placeholder="Search cards and notes"
        maxLength={LIMITS.title}
        defaultValue={q}
        onChange={({ target }) => setParams({ q: target.value || null }, "replace")}
        onKeyDown={(event) => {
          if (event.key === "Enter" && !isComposing(event)) void openBest(event.currentTarget.value);
        }}
      />
      {q.trim() ? (
        <Results q={q} state={state} />
      ) : state === "none" || state === "unavailable" ? (
        <NoVault state={state} />
      ) : (
        <Recent indexing={state === "indexing"} />
      )}
    </div>
  );
}

function Results({ q, state }: { q: string } & Pick<VaultView, "state">) {
  const results = useList("search", { q, domain: useDomain() }, { placeholderData: keepPreviousData });
  const why = state === "unavailable" ? "the vault is unavailable" : "the vault is still being indexed";
  return (
    <section aria-label="Results" className="flex flex-col gap-2">
      <p role="status" className="text-muted empty:hidden">
        {results.total > 0 && `${counted(results.total, "result")}. `}
        {results.first?.partial && `Notes may be missing or out of date, because ${why}.`}
      </p>
      <Rows>
        {results.items.map((result) => (
          <ResultRow
            key={result.path ?? result.id}
            href={hrefOfResult(result)}
            icon={RESULT_ICONS[result.kind]}
            title={<Matched text={result.title} query={q} />}
            aside={<WhereItIs result={result} />}
          >
            {result.snippet && <Matched text={result.snippet} query={q} />}
          </ResultRow>
        ))}
      </Rows>
      <ListEnd list={results} empty="No card or note has all of those words." />
    </section>
  );
}

function Recent({ indexing }: { indexing: boolean }) {
  const notes = useList("listNotes", {});
  return (
    <Section title="Recently changed">
      <Rows>
        {notes.items.map(({ path, title, modifiedAt }) => (
          <ResultRow
            key={path}
            href={noteHref({ path })}
            icon={FileText}
            title={title}
            aside={
              <>
                {folderTrail(path) && `${folderTrail(path)} · `}
                <Ago at={modifiedAt} />
              </>
            }
          />
        ))}
      </Rows>
      <ListEnd
        list={notes}
        empty={indexing ? "Notes appear here as they are read." : "The vault holds no Markdown files yet."}
      />
    </Section>
  );
}
