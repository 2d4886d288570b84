import { chosenDomain, type PageProps, Prefetched } from "@/app/(desk)/prefetched";
import { one, paged } from "@/components/data/keys";
import { weekQuery, weekViewOf } from "@/components/week/queries";
import { WeekScreen } from "@/components/week/week-screen";

export const metadata = { title: "Week" };

export default async function Page(props: PageProps) {
  const domain = await chosenDomain(props);
  const { view, week } = await props.searchParams;
  const wanted = {
    week: [one("getWeek", weekQuery(week, domain)), paged("listAgenda", { view: "unplanned", domain })],
    today: [one("getBriefing", { domain })],
    anytime: [paged("listAgenda", { view: "anytime", domain })],
    cases: [paged("listActiveCases", { domain })],
    waiting: [paged("listAgenda", { view: "waiting", domain })],
    lists: [paged("listLists", { domain })],
    someday: [
      paged("listAgenda", { view: "someday", domain }),
      paged("listAgenda", { view: "aside", domain }),
    ],
  }[weekViewOf(view)];
  return (
    <Prefetched wanted={wanted}>
      <WeekScreen />
    </Prefetched>
  );
}
