"use client";

import { Compass } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { keysOf } from "@/lib/domain/values";
import { WithCardSheet } from "../card/sheet";
import { useCan, useUrlChoice } from "../data/session";
import { setQueryParams } from "../data/urls";
import { SegmentedControl } from "../ui/fields";
import { ButtonLink } from "../ui/link";
import { PageLayout } from "../ui/page";
import { TodayView } from "./today";
import { ActiveCasesView, ChecklistsView, AnytimeTasksView, SomedayView, WaitingForView } from "./views";
import { WeekBoard } from "./week-board";

const WEEK_VIEWS = {
  week: "This week",
  today: "Today",
  anytime: "Anytime",
  cases: "Active cases",
  waiting: "Waiting for",
  lists: "Lists",
  someday: "Someday",
};

const VIEW_COMPONENTS = {
  today: TodayView,
  anytime: AnytimeTasksView,
  cases: ActiveCasesView,
  waiting: WaitingForView,
  lists: ChecklistsView,
  someday: SomedayView,
};

export function WeekScreen() {
  const params = useSearchParams();
  const view = useUrlChoice("view", keysOf(WEEK_VIEWS)) ?? "week";
  const mayReview = useCan("walkWeeklyReview");
  const Shown = view === "week" ? undefined : VIEW_COMPONENTS[view];
  return (
    <WithCardSheet>
      <div className="flex min-h-full flex-col md:h-full">
        <header className="flex flex-wrap items-center gap-x-4 gap-y-2 border-b px-4 py-3">
          <h1 className="text-base font-semibold">Week</h1>
          <div className="max-lg:order-last max-lg:w-full">
            <SegmentedControl
              label="Show"
              of={Object.entries(WEEK_VIEWS)}
              value={view}
              onChange={(chosen) =>
                setQueryParams({
                  view: chosen === "week" ? null : chosen,
                  week: null,
                  context: null,
                  minutes: null,
                })
              }
            />
          </div>
          {mayReview && (
            <ButtonLink href="/week/review" look="quiet" className="ms-auto">
              <Compass className="size-4" />
              Weekly review
            </ButtonLink>
          )}
        </header>
        {Shown ? (
          <div className="min-h-0 flex-1 md:overflow-y-auto">
            <PageLayout>
              <Shown />
            </PageLayout>
          </div>
        ) : (
          <WeekBoard week={params.get("week")} onWeek={(week) => setQueryParams({ week })} />
        )}
      </div>
    </WithCardSheet>
  );
}
