import { AccessScreen } from "@/components/grants/access-screen";

export const metadata = { title: "Access" };

export default function Page() {
  return <AccessScreen />;
}
