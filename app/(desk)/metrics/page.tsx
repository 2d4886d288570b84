import { one } from "@/components/data/keys";
import { MetricsScreen } from "@/components/metrics/metrics-screen";
import { weeksOf } from "@/components/metrics/period";
import { type PageProps, Prefetched } from "../prefetched";

export const metadata = { title: "Metrics" };

export default async function Page({ searchParams }: PageProps) {
  return (
    <Prefetched wanted={[one("getMetrics", { weeks: weeksOf((await searchParams).weeks) })]}>
      <MetricsScreen />
    </Prefetched>
  );
}
