import { BookText, Filter, Keyboard, Pause, Play, Plus, Rocket, Settings, Undo2 } from "lucide-react";
import { keysOf } from "@/lib/domain/values";
import { useAct } from "../data/act";
import { useDesk, useMay } from "../data/desk";
import { useGo } from "../data/go";
import { undoLatest } from "../data/undo";
import { useSend } from "../data/use-send";
import type { Command } from "../palette/commands";
import { SETTINGS_PAGES, settingsHref } from "../settings/pages";
import { domainChoices } from "../words/intake";
import { screensFor } from "./screens";

const VIEWS = [
  ["/board", "Tasks", "view=tasks"],
  ["/week", "Today", "view=today"],
  ["/week", "Waiting for", "view=waiting"],
  ["/week", "Someday", "view=someday"],
  ["/inbox", "Ideas", "view=ideas"],
  ["/vault", "Vault check", "view=check"],
] as const;

/** What can be done from any screen. */
export function useFrameCommands(open: (what: "capture" | "keys") => void): () => Command[] {
  const { me, settings, chooseDomain } = useDesk();
  const [go, act, send] = [useGo(), useAct(), useSend()];
  const [mayCapture, mayPause] = [useMay("createTask"), useMay("updateSettings")];
  const { agentsPaused } = settings;

  return () => {
    const screens = screensFor(me);
    const isOwner = me.role === "owner";
    const place = (label: string, href: string, icon: Command["icon"]): Command => ({
      group: "Go to",
      label,
      icon,
      rare: true,
      run: () => go(href),
    });
    const commands: (Command | false)[] = [
      mayCapture && {
        group: "Do",
        label: "Capture a to-do",
        also: "add new task",
        icon: Plus,
        keys: "c",
        run: () => open("capture"),
      },
      { group: "Do", label: "Undo", icon: Undo2, keys: "Mod Z", run: () => undoLatest(send) },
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
          act(
            "updateSettings",
            { agentsPaused: !agentsPaused },
            { done: agentsPaused ? "Agents can claim again" : "All agents are paused" },
          ),
      },
      ...screens.map(({ label, href, icon, key }) => ({
        ...place(label, href, icon),
        keys: `g ${key}`,
        rare: false,
      })),
      ...VIEWS.map(([path, label, query]) => {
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
      ...[["", "Every domain"] as const, ...domainChoices(settings.domains)].map(([domain, label]) => ({
        group: "Show",
        label,
        also: "domain filter",
        icon: Filter,
        rare: true,
        run: () => chooseDomain(domain || undefined),
      })),
    ];
    return commands.filter((command) => command !== false);
  };
}
