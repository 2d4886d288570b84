import { useSearchParams } from "next/navigation";
import { createContext, use, useSyncExternalStore } from "react";
import type { OperationName, Output, Result } from "@/lib/contracts/operations";
import { ROUTE_TABLE } from "@/lib/contracts/route-table";
import type { Me } from "@/lib/contracts/views/people";
import { type Day, dayIn, type Instant } from "@/lib/domain/agenda/time";
import { knownDomain } from "./keys";

export interface Desk {
  me: Me;
  settings: Output<"getSettings">;
  /** The server's time when it rendered, so that the browser's first render agrees with it. */
  renderedAt: Instant;
  rememberedDomain: string | undefined;
  chooseDomain: (domain: string | undefined) => void;
  perform: (
    name: OperationName,
    input: unknown,
    proof: string,
    idempotencyKey?: string,
    assertion?: string,
  ) => Promise<Result<OperationName>>;
}

export const DeskContext = createContext<Desk | null>(null);

export function useDesk(): Desk {
  const desk = use(DeskContext);
  if (!desk) throw new Error("This component belongs inside <Providers>.");
  return desk;
}

/** Only decides what to offer. The server decides what is allowed. */
export function useMay(name: OperationName): boolean {
  return useDesk().me.actions.includes(name) || ROUTE_TABLE[name].needsNoGrant === true;
}

export function useDomain(): string | undefined {
  const { settings, rememberedDomain } = useDesk();
  return knownDomain(settings.domains, useSearchParams().get("domain") ?? rememberedDomain);
}

function everySecond(tick: () => void): () => void {
  const timer = setInterval(tick, 1000);
  return () => clearInterval(timer);
}

/** The time, rounded down to so many seconds: the component renders again only that often. */
export function useNow(seconds = 10): Instant {
  const { renderedAt } = useDesk();
  const rounded = () => new Date(Date.now() - (Date.now() % (seconds * 1000))).toISOString();
  return useSyncExternalStore(everySecond, rounded, () => renderedAt);
}

export function useToday(): Day {
  return dayIn(useDesk().settings.timeZone, useNow(60));
}
