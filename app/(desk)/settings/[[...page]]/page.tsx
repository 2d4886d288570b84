import { notFound } from "next/navigation";
import { EVERYBODY, one, paged, type Wanted } from "@/components/data/keys";
import { SETTINGS_PAGES, type SettingsPage } from "@/components/settings/pages";
import { SettingsScreen } from "@/components/settings/settings-screen";
import { keysOf } from "@/lib/domain/values";
import { type PageProps, Prefetched } from "../../prefetched";

export const metadata = { title: "Settings" };

const WANTED: Partial<Record<SettingsPage, Wanted[]>> = {
  agents: [EVERYBODY],
  people: [EVERYBODY, paged("listSignIns", {}), paged("listPasskeys", {})],
  guardrails: [paged("listSources", {})],
  data: [one("listBackups", {})],
};

export default async function Page({ params }: PageProps<{ page?: string[] }>) {
  const asked = (await params).page?.join("/") ?? "agents";
  const page = keysOf(SETTINGS_PAGES).find((name) => name === asked) ?? notFound();
  return (
    <Prefetched wanted={WANTED[page] ?? []}>
      <SettingsScreen page={page} />
    </Prefetched>
  );
}
