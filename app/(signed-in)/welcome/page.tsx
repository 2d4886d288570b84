import { WelcomeScreen } from "@/components/welcome/welcome";

export const metadata = { title: "Welcome" };

export default function Page() {
  return <WelcomeScreen />;
}
