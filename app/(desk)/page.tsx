import { redirect } from "next/navigation";
import { CatchUp } from "@/components/catch-up/catch-up";
import { one } from "@/components/data/keys";
import { load } from "@/lib/http/page-loader";
import { chosenDomain, type PageProps, Prefetched } from "./prefetched";

export const metadata = { title: "Catch-up" };

export default async function Page(props: PageProps) {
  const { role, actions } = await load("getMe", {});
  // Somebody who has only narrow grants lands where those are listed.
  if (!actions.includes("getCatchUp")) redirect("/access");
  const domain = await chosenDomain(props);
  const firstRun =
    role === "owner" &&
    (await load("listTasks", { limit: 1 })).total + (await load("listCases", { limit: 1 })).total === 0;
  return (
    <Prefetched wanted={[one("getCatchUp", { domain })]}>
      <CatchUp welcome={firstRun} />
    </Prefetched>
  );
}
