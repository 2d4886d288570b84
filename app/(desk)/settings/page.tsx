import { EVERYBODY, paged } from "@/components/data/keys";
import { SettingsScreen } from "@/components/settings/settings-screen";
import { Prefetched } from "../prefetched";

export const metadata = { title: "Settings" };

export default function Page() {
  return (
    <Prefetched wanted={[EVERYBODY, paged("listSignIns", {}), paged("listPasskeys", {})]}>
      <SettingsScreen />
    </Prefetched>
  );
}
