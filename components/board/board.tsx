"use client";

import { ListFilter } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { useRef, useState } from "react";
import { flushSync } from "react-dom";
import { WithCardSheet } from "../card/sheet";
import { useDomain } from "../data/session";
import { setQueryParams } from "../data/urls";
import { useKeyboardShortcuts } from "../data/use-keyboard-shortcuts";
import { Button } from "../ui/button";
import { Checkbox, SegmentedControl } from "../ui/fields";
import { CaseBoard } from "./case-board";
import { BoardFilterBar, CLEARED_FILTER_PARAMS } from "./filters";
import { parseBoardFilter, BOARD_FILTER_PARAMS } from "./queries";
import { SelectionProvider } from "./selection";
import { TaskBoard } from "./task-board";

export function BoardScreen() {
  const params = useSearchParams();
  const tasks = params.get("view") === "tasks";
  const filter = parseBoardFilter(params, useDomain());
  const aside = params.has("aside");
  const isFiltered = BOARD_FILTER_PARAMS.some((name) => params.has(name));
  const [filtering, setFiltering] = useState(false);
  const words = useRef<HTMLInputElement>(null);
  const startFiltering = () => {
    flushSync(() => setFiltering(true));
    words.current?.focus();
  };
  const stopFiltering = () => {
    setFiltering(false);
    if (isFiltered) setQueryParams(CLEARED_FILTER_PARAMS);
  };
  useKeyboardShortcuts({ "/": startFiltering });

  return (
    <WithCardSheet>
      <div className="flex h-full flex-col">
        <header className="space-y-2 border-b px-4 py-3">
          <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
            <h1 className="text-base font-semibold">Board</h1>
            <SegmentedControl
              label="Show"
              of={[
                ["cases", "Cases"],
                ["tasks", "Tasks"],
              ]}
              value={tasks ? "tasks" : "cases"}
              onChange={(view) =>
                setQueryParams({
                  view: view === "tasks" ? view : null,
                  case: null,
                  assignee: null,
                  aside: null,
                })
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
              <Checkbox checked={aside} onChange={() => setQueryParams({ aside: aside ? null : "1" })}>
                {tasks ? "Show cancelled" : "Show set aside and areas"}
              </Checkbox>
            </div>
          </div>
          {(filtering || isFiltered) && (
            <BoardFilterBar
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
    </WithCardSheet>
  );
}
