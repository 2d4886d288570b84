"use client";

import clsx from "clsx";
import { Compass } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { CardSheet } from "../card/card";
import { OpenCardInSheetContext } from "../card/card-link";
import { setQueryParams } from "../data/urls";
import { useHasPermission } from "../data/session";
import { buttonClass } from "../ui/button";
import { SegmentedControl } from "../ui/fields";
import { Link } from "../ui/link";
import { PageLayout } from "../ui/page";
import { WEEK_VIEWS, parseWeekView } from "./queries";
import { TodayView } from "./today";
import { ActiveCasesView, ChecklistsView, AnytimeTasksView, SomedayView, WaitingForView } from "./views";
import { WeekBoard } from "./week-board";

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
  const view = parseWeekView(params.get("view"));
  const card = params.get("card");
  const mayReview = useHasPermission("walkWeeklyReview");
  const Shown = view === "week" ? undefined : VIEW_COMPONENTS[view];
  return (
    <OpenCardInSheetContext value>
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
            <Link href="/week/review" className={clsx(buttonClass("quiet"), "ms-auto")}>
              <Compass className="size-4" />
              Weekly review
            </Link>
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
      {card && <CardSheet cardRef={card} onClose={() => setQueryParams({ card: null })} />}
    </OpenCardInSheetContext>
  );
}
