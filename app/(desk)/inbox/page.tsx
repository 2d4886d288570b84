import { paged } from "@/components/data/keys";
import { InboxScreen } from "@/components/inbox/inbox-screen";
import { inboxQuery, inboxViewOf } from "@/components/inbox/queries";
import { chosenDomain, type PageProps, Prefetched } from "../prefetched";

export const metadata = { title: "Inbox" };

export default async function Page(props: PageProps) {
  const view = inboxViewOf((await props.searchParams).view);
  return (
    <Prefetched wanted={[paged("listInbox", inboxQuery(view, await chosenDomain(props)))]}>
      <InboxScreen />
    </Prefetched>
  );
}
