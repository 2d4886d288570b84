"use client";

import clsx from "clsx";
import { Compass } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { CardSheet } from "../card/card";
import { OpenInPlace } from "../card/card-link";
import { setParams } from "../data/address";
import { useMay } from "../data/desk";
import { buttonClass } from "../ui/button";
import { Segments } from "../ui/fields";
import { Link } from "../ui/link";
import { Page } from "../ui/page";
import { WEEK_VIEWS, weekViewOf } from "./queries";
import { Today } from "./today";
import { ActiveCases, AllLists, Anytime, Someday, WaitingFor } from "./views";
import { WeekBoard } from "./week-board";

const SHOWN = {
  today: Today,
  anytime: Anytime,
  cases: ActiveCases,
  waiting: WaitingFor,
  lists: AllLists,
  someday: Someday,
};

export function WeekScreen() {
  const params = useSearchParams();
  const view = weekViewOf(params.get("view"));
  const card = params.get("card");
  const mayReview = useMay("walkWeeklyReview");
  const Shown = view === "week" ? undefined : SHOWN[view];
  return (
    <OpenInPlace value>
      <div className="flex min-h-full flex-col md:h-full">
        <header className="flex flex-wrap items-center gap-x-4 gap-y-2 border-b px-4 py-3">
          <h1 className="text-base font-semibold">Week</h1>
          <div className="max-lg:order-last max-lg:w-full">
            <Segments
              label="Show"
              of={Object.entries(WEEK_VIEWS)}
              value={view}
              onChange={(chosen) =>
                setParams({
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
            <Page>
              <Shown />
            </Page>
          </div>
        ) : (
          <WeekBoard week={params.get("week")} onWeek={(week) => setParams({ week })} />
        )}
      </div>
      {card && <CardSheet cardRef={card} onClose={() => setParams({ card: null })} />}
    </OpenInPlace>
  );
}
