"use client";

import { History } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { formatCount } from "@/lib/domain/text";
import { usePagedList, useApiQuery } from "../data/queries";
import { setQueryParams } from "../data/urls";
import { FilingRuleRows } from "../intake/rules";
import { SegmentedControl } from "../ui/fields";
import { EmptyState, PageLayout, PageSection, PagedRows } from "../ui/page";
import { ActivityBatchRow } from "./batch-row";
import { IntakeFixtureList } from "./fixtures";

export function ActivityScreen() {
  const showsFixtures = useSearchParams().get("view") === "fixtures";
  const proposed = usePagedList("listRules", {}).items.filter(({ state }) => state === "proposed");
  return (
    <PageLayout title="Activity" lead={<CorrectionRateSummary />}>
      {proposed.length > 0 && (
        <PageSection title="Proposed rules">
          <FilingRuleRows rules={proposed} />
        </PageSection>
      )}
      <div className="space-y-3">
        <div className="w-fit">
          <SegmentedControl
            label="Show"
            of={[
              ["", "What Docket did"],
              ["fixtures", "Fixtures"],
            ]}
            value={showsFixtures ? "fixtures" : ""}
            onChange={(view) => setQueryParams({ view })}
          />
        </div>
        {showsFixtures ? <IntakeFixtureList /> : <BatchList />}
      </div>
    </PageLayout>
  );
}

function CorrectionRateSummary() {
  const { data } = useApiQuery("getConvergence", {});
  // A non-breaking space keeps the line's height while the data loads.
  if (!data) return "\u00a0";
  if (!data.itemCount) return "What Docket did by itself, and why. Each batch can be undone.";
  const { itemCount, corrections, bar, converged } = data;
  return (
    <>
      {corrections === 0 ? "No corrections" : formatCount(corrections, "correction")} in the last{" "}
      {itemCount === 1 ? "item" : `${itemCount} items`}. Your bar is {bar} in 20
      {converged ? ", so there is no need to tune further." : "."}
    </>
  );
}

function BatchList() {
  const batches = usePagedList("listBatches", {});
  const asked = useSearchParams().get("batch");
  return (
    <section aria-label="Batches" className="flex flex-col gap-2">
      <PagedRows
        list={batches}
        empty={
          <EmptyState icon={History} title="Nothing has been filed yet">
            Drop a file on the Inbox, or connect your voice notes in Settings.
          </EmptyState>
        }
      >
        {(batch, index) => (
          <ActivityBatchRow
            key={batch.id}
            batch={batch}
            unfolded={asked ? batch.id === asked : index === 0}
            isAsked={batch.id === asked}
          />
        )}
      </PagedRows>
    </section>
  );
}
