import { EVERYBODY, one, paged } from "@/components/data/keys";
import { SettingsScreen } from "@/components/settings/settings-screen";
import { Prefetched } from "../prefetched";

export const metadata = { title: "Settings" };

export default function Page() {
  return (
    <Prefetched
      wanted={[
        EVERYBODY,
        one("getBackups", {}),
        paged("listSources", {}),
        paged("listSignIns", {}),
        paged("listPasskeys", {}),
      ]}
    >
      <SettingsScreen />
    </Prefetched>
  );
}
