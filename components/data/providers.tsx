"use client";

import { QueryCache, QueryClient, QueryClientProvider, useQuery } from "@tanstack/react-query";
import { type ReactNode, useMemo, useState } from "react";
import type { OperationName } from "@/lib/contracts/operations";
import { refusalIn } from "@/lib/domain/decision";
import { setParams } from "./address";
import { type Desk, DeskContext } from "./desk";
import { DOMAIN_COOKIE, one } from "./keys";
import { api } from "./queries";

interface Props extends Pick<Desk, "perform"> {
  first: Pick<Desk, "me" | "settings"> & { domain: string | undefined; now: string };
  children: ReactNode;
}

const YEAR_SECONDS = 365 * 24 * 60 * 60;

const OFTEN_MS = 30_000;
/** For what changes with the day. Each run of the guardrails, five minutes apart, starts this wait again. */
const SELDOM_MS = 6 * 60_000;
/** The live stream has no news of these. */
const UNANNOUNCED: OperationName[] = ["listRefusals", "listSignIns", "listGrants", "getMetrics"];

export function Providers(props: Props) {
  const [client] = useState(() => createQueryClient(props.first.me.actions.includes("listEvents")));
  return (
    <QueryClientProvider client={client}>
      <DeskProvider {...props} />
    </QueryClientProvider>
  );
}

function createQueryClient(hasLiveStream: boolean): QueryClient {
  return new QueryClient({
    queryCache: new QueryCache({
      onError(error) {
        if (refusalIn(error)?.code === "unauthenticated")
          location.assign(new URL("/sign-in", location.origin));
      },
    }),
    defaultOptions: {
      queries: {
        staleTime: OFTEN_MS,
        refetchInterval: ({ queryKey: [name] }) =>
          hasLiveStream && !UNANNOUNCED.includes(name as OperationName) ? SELDOM_MS : OFTEN_MS,
        retry: false,
        // Localhost is there when the network is not.
        networkMode: "always",
        // News of a change can arrive before the screen that the server drew just ahead of it.
        refetchOnMount: "always",
      },
    },
  });
}

function DeskProvider({ first, perform, children }: Props) {
  const { data: me } = useQuery({
    queryKey: one("getMe", {}),
    queryFn: () => api("getMe", {}),
    initialData: first.me,
  });
  const { data: settings } = useQuery({
    queryKey: one("getSettings", {}),
    queryFn: () => api("getSettings", {}),
    initialData: first.settings,
  });
  const [rememberedDomain, remember] = useState(first.domain);

  const desk = useMemo((): Desk => {
    const chooseDomain = (domain: string | undefined) => {
      // A cookie, so that the server's first view is already filtered.
      document.cookie = `${DOMAIN_COOKIE}=${encodeURIComponent(domain ?? "")}; Path=/; SameSite=Lax; Max-Age=${YEAR_SECONDS}`;
      remember(domain);
      setParams({ domain: domain ?? null }, "replace");
    };
    return { me, settings, renderedAt: first.now, rememberedDomain, chooseDomain, perform };
  }, [me, settings, first.now, rememberedDomain, perform]);

  return <DeskContext value={desk}>{children}</DeskContext>;
}
