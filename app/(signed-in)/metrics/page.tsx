import { MetricsScreen } from "@/components/metrics/metrics-screen";

export const metadata = { title: "Metrics" };

export default function Page() {
  return <MetricsScreen />;
}
