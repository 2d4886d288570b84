import { chosenDomain, type PageProps, Prefetched } from "@/app/(desk)/prefetched";
import { one } from "@/components/data/keys";
import { WeeklyReview } from "@/components/week/weekly-review";
import { LIMITS } from "@/lib/contracts/limits";

export const metadata = { title: "Weekly review" };

export default async function Page(props: PageProps) {
  return (
    <Prefetched wanted={[one("getWeeklyReview", { domain: await chosenDomain(props), limit: LIMITS.page })]}>
      <WeeklyReview />
    </Prefetched>
  );
}
