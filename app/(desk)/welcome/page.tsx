import { redirect } from "next/navigation";
import { WelcomeScreen } from "@/components/welcome/welcome";
import { load } from "@/lib/http/page-loader";

export const metadata = { title: "Welcome" };

export default async function Page() {
  if ((await load("getMe", {})).role !== "owner") redirect("/");
  return <WelcomeScreen />;
}
