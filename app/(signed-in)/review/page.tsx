import { ReviewScreen } from "@/components/review/review-screen";

export const metadata = { title: "Review" };

export default function Page() {
  return <ReviewScreen />;
}
