import { EVERYBODY, paged } from "@/components/data/keys";
import { LeasesScreen } from "@/components/leases/leases-screen";
import { chosenDomain, type PageProps, Prefetched } from "../prefetched";

export const metadata = { title: "Leases" };

export default async function Page(props: PageProps) {
  const domain = await chosenDomain(props);
  return (
    <Prefetched
      wanted={[
        paged("listLeases", { domain }),
        paged("listHandoffs", { domain }),
        paged("listSources", {}),
        paged("listFindings", { domain }),
        EVERYBODY,
      ]}
    >
      <LeasesScreen />
    </Prefetched>
  );
}
