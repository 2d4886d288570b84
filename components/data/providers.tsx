"use client";

import { QueryCache, QueryClient, QueryClientProvider, useQuery } from "@tanstack/react-query";
import { type ReactNode, useMemo, useState } from "react";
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

export function Providers(props: Props) {
  const [client] = useState(createQueryClient);
  return (
    <QueryClientProvider client={client}>
      <DeskProvider {...props} />
    </QueryClientProvider>
  );
}

function createQueryClient(): QueryClient {
  return new QueryClient({
    queryCache: new QueryCache({
      onError(error) {
        if (refusalIn(error)?.code === "unauthenticated")
          location.assign(new URL("/sign-in", location.origin));
      },
    }),
    defaultOptions: {
      // The live stream says when data is old. The interval is for what changes with time alone, such as staleness.
      // "Always", because localhost is there when the network is not.
      queries: {
        staleTime: 30_000,
        refetchInterval: 30_000,
        retry: false,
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
