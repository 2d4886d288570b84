import type { LucideIcon } from "lucide-react";
import { useEffect, useEffectEvent } from "react";

export interface Command {
  /** The heading that it is listed under. */
  group: string;
  label: string;
  icon?: LucideIcon;
  /** Further words by which it is found. */
  also?: string;
  /** The keys that do the same, with spaces between those that follow each other. */
  keys?: string;
  /** It is listed only once something has been typed. */
  rare?: boolean;
  run: () => unknown;
}

const offers = new Set<() => Command[]>();

/** Puts a screen's own commands in the palette for as long as it is shown. */
export function useCommands(commands: () => Command[]): void {
  const current = useEffectEvent(commands);
  useEffect(() => {
    const offer = () => current();
    offers.add(offer);
    return () => void offers.delete(offer);
  }, []);
}

export function commandsOfScreen(): Command[] {
  return [...offers].flatMap((offer) => offer());
}
