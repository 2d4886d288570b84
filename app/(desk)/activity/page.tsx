import { ActivityScreen } from "@/components/activity/activity-screen";
import { one, paged } from "@/components/data/keys";
import { Prefetched } from "../prefetched";

export const metadata = { title: "Activity" };

export default function Page() {
  return (
    <Prefetched wanted={[paged("listBatches", {}), paged("listRules", {}), one("getConvergence", {})]}>
      <ActivityScreen />
    </Prefetched>
  );
}
