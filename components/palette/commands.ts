import type { LucideIcon } from "lucide-react";
import { useEffect, useEffectEvent } from "react";

export interface PaletteCommand {
  /** The heading under which the palette lists the command. */
  group: string;
  label: string;
  icon?: LucideIcon;
  /** Extra search keywords that match the command. */
  also?: string;
  /** The command's keyboard shortcut. Keys that are pressed one after another are separated by spaces. */
  keys?: string;
  /** Hides the command until the user has typed a search. */
  rare?: boolean;
  run: () => unknown;
}

const commandProviders = new Set<() => PaletteCommand[]>();

/** Adds a screen's commands to the command palette while the calling component is mounted. */
export function usePaletteCommands(commands: () => PaletteCommand[]): void {
  const current = useEffectEvent(commands);
  useEffect(() => {
    const offer = () => current();
    commandProviders.add(offer);
    return () => void commandProviders.delete(offer);
  }, []);
}

export function listScreenPaletteCommands(): PaletteCommand[] {
  return [...commandProviders].flatMap((offer) => offer());
}
