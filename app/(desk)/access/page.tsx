import { AccessScreen } from "@/components/access/access-screen";
import { grantsOn, RECENT_REFUSALS } from "@/components/access/queries";
import { EVERYBODY, paged } from "@/components/data/keys";
import { load } from "@/lib/http/page-loader";
import { type PageProps, Prefetched } from "../prefetched";

export const metadata = { title: "Access" };

export default async function Page({ searchParams }: PageProps) {
  const { actions } = await load("getMe", {});
  // A refused read is recorded, so only what this person may read is asked for.
  const allowed = [EVERYBODY, paged("listRefusals", RECENT_REFUSALS)].filter(([name]) =>
    actions.includes(name),
  );
  return (
    <Prefetched wanted={[paged("listGrants", grantsOn((await searchParams).on)), ...allowed]}>
      <AccessScreen />
    </Prefetched>
  );
}
