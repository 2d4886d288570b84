"use client";

import { History } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { counted } from "@/lib/domain/text";
import { setParams } from "../data/address";
import { useList, useRead } from "../data/queries";
import { RuleRows } from "../intake/rules";
import { Segments } from "../ui/fields";
import { Empty, ListEnd, Page, Rows, Section } from "../ui/page";
import { BatchRow } from "./batch-row";
import { Fixtures } from "./fixtures";

export function ActivityScreen() {
  const showsFixtures = useSearchParams().get("view") === "fixtures";
  const proposed = useList("listRules", {}).items.filter(({ state }) => state === "proposed");
  return (
    <Page title="Activity" lead={<Convergence />}>
      {proposed.length > 0 && (
        <Section title="Proposed rules">
          <RuleRows rules={proposed} />
        </Section>
      )}
      <div className="space-y-3">
        <div className="w-fit">
          <Segments
            label="Show"
            of={[
              ["", "What Docket did"],
              ["fixtures", "Fixtures"],
            ]}
            value={showsFixtures ? "fixtures" : ""}
            onChange={(view) => setParams({ view: view || null })}
          />
        </div>
        {showsFixtures ? <Fixtures /> : <Batches />}
      </div>
    </Page>
  );
}

function Convergence() {
  const { data } = useRead("getConvergence", {});
  if (!data?.itemCount) return "What Docket did by itself, and why. Each batch can be undone.";
  const { itemCount, corrections, bar, converged } = data;
  return (
    <>
      {corrections === 0 ? "No corrections" : counted(corrections, "correction")} in the last{" "}
      {itemCount === 1 ? "item" : `${itemCount} items`}. Your bar is {bar} in 20
      {converged ? ", so there is no need to tune further." : "."}
    </>
  );
}

function Batches() {
  const batches = useList("listBatches", {});
  return (
    <section aria-label="Batches" className="flex flex-col gap-2">
      <Rows>
        {batches.items.map((batch, index) => (
          <BatchRow key={batch.id} batch={batch} unfolded={index === 0} />
        ))}
      </Rows>
      <ListEnd
        list={batches}
        empty={
          <Empty icon={History} title="Nothing has been filed yet">
            Drop a file on the Inbox, or connect your voice notes in Settings.
          </Empty>
        }
      />
    </section>
  );
}
