import { useSearchParams } from "next/navigation";
import { createContext, use, useSyncExternalStore } from "react";
import type { OperationName, OperationOutput, OperationResult } from "@/lib/contracts/operations";
import { ROUTE_TABLE } from "@/lib/contracts/route-table";
import type { CurrentUserView } from "@/lib/contracts/views/people";
import { type Day, dayInTimeZone, type Instant } from "@/lib/domain/agenda/time";

export interface BrowserSession {
  me: CurrentUserView;
  settings: OperationOutput<"getSettings">;
  rememberedDomain: string | null;
  chooseDomain: (domain: string) => void;
  perform: (
    name: OperationName,
    input: unknown,
    proof: string,
    idempotencyKey?: string,
    assertion?: string,
  ) => Promise<OperationResult<OperationName>>;
}

export const SessionContext = createContext<BrowserSession | null>(null);

export function useSession(): BrowserSession {
  const session = use(SessionContext);
  if (!session) throw new Error("This component belongs inside <AppProviders>.");
  return session;
}

export function useSettings(): BrowserSession["settings"] {
  return useSession().settings;
}

export function useIsOwner(): boolean {
  return useSession().me.role === "owner";
}

/** Returns the choice that a parameter of the URL names, if it names one. */
export function useUrlChoice<T>(name: string, choices: readonly T[]): T | undefined {
  const asked = useSearchParams().get(name);
  return choices.find((choice) => String(choice) === asked);
}

/**
 * Returns whether the signed-in user may call an operation. This only decides which controls to show: the
 * server enforces permissions.
 */
export function useCan(name: OperationName): boolean {
  return useSession().me.actions.includes(name) || ROUTE_TABLE[name].needsNoGrant === true;
}

export function useDomain(): string | undefined {
  const { settings, rememberedDomain } = useSession();
  const asked = useSearchParams().get("domain") ?? rememberedDomain;
  return settings.domains.find((domain) => domain === asked);
}

function subscribeEverySecond(tick: () => void): () => void {
  const timer = setInterval(tick, 1000);
  return () => clearInterval(timer);
}

/**
 * Returns the current time, rounded down to a multiple of `seconds`, so that the component re-renders only
 * that often.
 */
export function useNow(seconds = 10): Instant {
  const rounded = () => new Date(Date.now() - (Date.now() % (seconds * 1000))).toISOString();
  return useSyncExternalStore(subscribeEverySecond, rounded);
}

export function useToday(): Day {
  return dayInTimeZone(useSession().settings.timeZone, useNow(60));
}
