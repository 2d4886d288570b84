import { InboxScreen } from "@/components/inbox/inbox-screen";

export const metadata = { title: "Inbox" };

export default function Page() {
  return <InboxScreen />;
}
