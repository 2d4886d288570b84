import { BookText, Filter, Keyboard, Pause, Play, Plus, Rocket, Settings, Undo2 } from "lucide-react";
import { keysOf } from "@/lib/domain/values";
import { useNavigate } from "../data/navigation";
import { useSession, useCan } from "../data/session";
import { undoLastChange } from "../data/undo";
import { useApiMutation } from "../data/use-api-mutation";
import { useSendCalls } from "../data/use-send-calls";
import { nameOptions } from "../labels/labels";
import type { PaletteCommand } from "../palette/commands";
import { SETTINGS_PAGES, settingsHref } from "../settings/pages";
import { PAUSING_ALL, RESUMING_ALL } from "../settings/pause-all";
import { listAllowedScreens } from "./screens";

const SCREEN_VIEW_LINKS = [
  ["/board", "Tasks", "view=tasks"],
  ["/week", "Today", "view=today"],
  ["/week", "Waiting for", "view=waiting"],
  ["/week", "Someday", "view=someday"],
  ["/inbox", "Ideas", "view=ideas"],
  ["/vault", "Vault check", "view=check"],
] as const;

/** Returns a function that lists the palette commands that are available on every screen. */
export function useGlobalPaletteCommands(open: (what: "capture" | "keys") => void): () => PaletteCommand[] {
  const { me, settings, chooseDomain } = useSession();
  const [go, act, send] = [useNavigate(), useApiMutation(), useSendCalls()];
  const [mayCapture, mayPause] = [useCan("createTask"), useCan("updateSettings")];
  const { agentsPaused } = settings;

  return () => {
    const screens = listAllowedScreens(me);
    const isOwner = me.role === "owner";
    const place = (label: string, href: string, icon: PaletteCommand["icon"]): PaletteCommand => ({
      group: "Go to",
      label,
      icon,
      rare: true,
      run: () => go(href),
    });
    const commands: (PaletteCommand | false)[] = [
      mayCapture && {
        group: "Do",
        label: "Capture a to-do",
        also: "add new task",
        icon: Plus,
        keys: "c",
        run: () => open("capture"),
      },
      { group: "Do", label: "Undo", icon: Undo2, keys: "Mod Z", run: () => undoLastChange(send) },
      {
        group: "Do",
        label: "Show the keys",
        also: "help shortcuts",
        icon: Keyboard,
        keys: "?",
        run: () => open("keys"),
      },
      mayPause && {
        group: "Do",
        label: agentsPaused ? "Resume all agents" : "Pause all agents",
        icon: agentsPaused ? Play : Pause,
        rare: true,
        run: () =>
          act("updateSettings", { agentsPaused: !agentsPaused }, agentsPaused ? RESUMING_ALL : PAUSING_ALL),
      },
      ...screens.map(({ label, href, icon, key }) => ({
        ...place(label, href, icon),
        keys: `g ${key}`,
        rare: false,
      })),
      ...SCREEN_VIEW_LINKS.map(([path, label, query]) => {
        const screen = screens.find(({ href }) => href === path);
        return screen !== undefined && place(label, `${path}?${query}`, screen.icon);
      }),
      isOwner && place("Weekly review", "/week/review", screens.find(({ href }) => href === "/week")?.icon),
      isOwner && { ...place("Get started", "/welcome", Rocket), also: "welcome" },
      place("API reference", "/reference", BookText),
      ...keysOf(SETTINGS_PAGES).map((page) => {
        const [label, also] = SETTINGS_PAGES[page];
        return isOwner && { ...place(label, settingsHref(page), Settings), group: "Settings", also };
      }),
      ...[["", "Every domain"] as const, ...nameOptions(settings.domains)].map(([domain, label]) => ({
        group: "Show",
        label,
        also: "domain filter",
        icon: Filter,
        rare: true,
        run: () => chooseDomain(domain),
      })),
    ];
    return commands.filter((command) => command !== false);
  };
}
