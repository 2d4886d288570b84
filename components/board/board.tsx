"use client";

import { ListFilter } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { useRef, useState } from "react";
import { flushSync } from "react-dom";
import { OpenInPlace } from "../card/card-link";
import { setParams } from "../data/address";
import { useDomain } from "../data/desk";
import { useKeys } from "../data/use-keys";
import { Button } from "../ui/button";
import { Checkbox, Segments } from "../ui/fields";
import { onDemand } from "../ui/on-demand";
import { CaseBoard } from "./case-board";
import { Filters, NO_FILTERS } from "./filters";
import { filterIn, FILTERS } from "./queries";
import { SelectionProvider } from "./selection";
import { TaskBoard } from "./task-board";

// A card brings Markdown with it, which weighs as much as the rest of the board.
const CardSheet = onDemand(async () => (await import("../card/card")).CardSheet);

export function Board() {
  const params = useSearchParams();
  const tasks = params.get("view") === "tasks";
  const filter = filterIn(Object.fromEntries(params), useDomain());
  const aside = params.has("aside");
  const card = params.get("card");
  const isFiltered = FILTERS.some((name) => params.has(name));
  const [filtering, setFiltering] = useState(false);
  const words = useRef<HTMLInputElement>(null);
  const startFiltering = () => {
    flushSync(() => setFiltering(true));
    words.current?.focus();
  };
  const stopFiltering = () => {
    setFiltering(false);
    if (isFiltered) setParams(NO_FILTERS);
  };
  useKeys({ "/": startFiltering });

  return (
    <OpenInPlace value>
      <div className="flex h-full flex-col">
        <header className="space-y-2 border-b px-4 py-3">
          <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
            <h1 className="text-base font-semibold">Board</h1>
            <Segments
              label="Show"
              of={[
                ["cases", "Cases"],
                ["tasks", "Tasks"],
              ]}
              value={tasks ? "tasks" : "cases"}
              onChange={(view) =>
                setParams({ view: view === "tasks" ? view : null, case: null, assignee: null, aside: null })
              }
            />
            <Button
              look="quiet"
              icon={ListFilter}
              shortcut="/"
              className="-ms-2 me-auto"
              onClick={startFiltering}
            >
              Filter
            </Button>
            <div className="text-muted">
              <Checkbox checked={aside} onChange={() => setParams({ aside: aside ? null : "1" })}>
                {tasks ? "Show cancelled" : "Show set aside and areas"}
              </Checkbox>
            </div>
          </div>
          {(filtering || isFiltered) && (
            <Filters
              ref={words}
              filter={filter}
              ofTasks={tasks}
              onUse={() => setFiltering(true)}
              onClear={stopFiltering}
            />
          )}
        </header>
        <SelectionProvider
          view={JSON.stringify([tasks, aside, filter])}
          list={tasks ? "listTasks" : "listCases"}
        >
          {tasks ? (
            <TaskBoard filter={filter} withCancelled={aside} />
          ) : (
            <CaseBoard filter={filter} withOffBoard={aside} />
          )}
        </SelectionProvider>
      </div>
      {card && <CardSheet cardRef={card} onClose={() => setParams({ card: null })} />}
    </OpenInPlace>
  );
}
