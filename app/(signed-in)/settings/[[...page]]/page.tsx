import { notFound } from "next/navigation";
import { SETTINGS_PAGES } from "@/components/settings/pages";
import { SettingsScreen } from "@/components/settings/settings-screen";
import { keysOf } from "@/lib/domain/values";

export const metadata = { title: "Settings" };

export default async function Page({ params }: { params: Promise<{ page?: string[] }> }) {
  const asked = (await params).page?.join("/") ?? "agents";
  return <SettingsScreen page={keysOf(SETTINGS_PAGES).find((name) => name === asked) ?? notFound()} />;
}
