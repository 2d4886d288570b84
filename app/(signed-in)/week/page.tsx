import { WeekScreen } from "@/components/week/week-screen";

export const metadata = { title: "Week" };

export default function Page() {
  return <WeekScreen />;
}
