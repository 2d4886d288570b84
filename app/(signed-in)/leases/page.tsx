import { LeasesScreen } from "@/components/leases/leases-screen";

export const metadata = { title: "Leases" };

export default function Page() {
  return <LeasesScreen />;
}
