"use client";

import { useSearchParams } from "next/navigation";
import { CardSheet } from "../card/card";
import { OpenInPlace } from "../card/card-link";
import { useOpenCases } from "../card/open-cases";
import { setParams } from "../data/address";
import { Checkbox, SelectField, Segments } from "../ui/fields";
import { CaseBoard } from "./case-board";
import { TaskBoard } from "./task-board";

export function Board() {
  const params = useSearchParams();
  const tasks = params.get("view") === "tasks";
  const caseId = params.get("case") ?? undefined;
  const aside = params.has("aside");
  const card = params.get("card");

  return (
    <OpenInPlace value>
      <div className="flex h-full flex-col">
        <header className="flex flex-wrap items-center gap-x-4 gap-y-2 border-b px-4 py-3">
          <h1 className="text-base font-semibold">Board</h1>
          <Segments
            label="Show"
            of={[
              ["cases", "Cases"],
              ["tasks", "Tasks"],
            ]}
            value={tasks ? "tasks" : "cases"}
            onChange={(view) => setParams({ view: view === "tasks" ? view : null, case: null, aside: null })}
          />
          {tasks && <CaseFilter value={caseId} />}
          <div className="ms-auto text-muted">
            <Checkbox checked={aside} onChange={() => setParams({ aside: aside ? null : "1" })}>
              {tasks ? "Show cancelled" : "Show set aside and areas"}
            </Checkbox>
          </div>
        </header>
        {tasks ? <TaskBoard caseId={caseId} withCancelled={aside} /> : <CaseBoard withOffBoard={aside} />}
      </div>
      {card && <CardSheet cardRef={card} onClose={() => setParams({ card: null })} />}
    </OpenInPlace>
  );
}

function CaseFilter({ value }: { value: string | undefined }) {
  const choices = new Map([
    ["", "Every case"],
    ...useOpenCases().map(({ ref, title }) => [ref, title] as const),
  ]);
  if (value && !choices.has(value)) choices.set(value, value);
  return (
    <SelectField
      label="Case"
      name="case"
      hideLabel
      className="w-48"
      of={[...choices]}
      value={value ?? ""}
      onChange={({ target }) => setParams({ case: target.value || null })}
    />
  );
}
