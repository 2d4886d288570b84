import { CatchUpScreen } from "@/components/catch-up/catch-up";

export const metadata = { title: "Catch-up" };

export default function Page() {
  return <CatchUpScreen />;
}
