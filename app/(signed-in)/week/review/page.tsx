import { WeeklyReviewScreen } from "@/components/week/weekly-review";

export const metadata = { title: "Weekly review" };

export default function Page() {
  return <WeeklyReviewScreen />;
}
