"use client";

import { QueryClientProvider } from "@tanstack/react-query";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { getRefusalFromError } from "@/lib/domain/decision";
import { AppShellPlaceholder } from "../shell/app-shell-placeholder";
import { dropAllDrafts } from "../ui/drafts";
import { useApiQuery } from "./queries";
import { createQueryClient } from "./query-client";
import { type BrowserSession, SessionContext } from "./session";
import { setQueryParams } from "./urls";

const DOMAIN_STORAGE_KEY = "docket-domain";

interface Props extends Pick<BrowserSession, "perform"> {
  children: ReactNode;
}

export function AppProviders(props: Props) {
  const [leaving, setLeaving] = useState(false);
  const [client] = useState(() =>
    createQueryClient(() => {
      setLeaving(true);
      dropAllDrafts();
      location.replace("/sign-in");
    }),
  );
  useEffect(() => {
    // A page restored from the browser's back/forward cache has missed live updates, so reload it.
    const onShow = ({ persisted }: PageTransitionEvent) => {
      if (!persisted) return;
      setLeaving(true);
      location.reload();
    };
    addEventListener("pageshow", onShow);
    return () => removeEventListener("pageshow", onShow);
  }, []);

  if (leaving) return <AppShellPlaceholder />;
  return (
    <QueryClientProvider client={client}>
      <SessionLoader {...props} />
    </QueryClientProvider>
  );
}

function SessionLoader(props: Props) {
  const { data: me, error } = useApiQuery("getMe", {});
  const { data: settings, error: settingsError } = useApiQuery("getSettings", {});
  // The key remounts the whole app if a different user signs in from another tab, so that no state from the
  // previous user remains.
  if (me && settings) return <SessionProvider key={me.id} me={me} settings={settings} {...props} />;
  const problem = error ?? settingsError;
  return (
    <AppShellPlaceholder error={getRefusalFromError(problem)?.code === "unauthenticated" ? null : problem} />
  );
}

function SessionProvider({
  me,
  settings,
  perform,
  children,
}: Props & Pick<BrowserSession, "me" | "settings">) {
  const [rememberedDomain, setRememberedDomain] = useState(() => localStorage.getItem(DOMAIN_STORAGE_KEY));

  const session = useMemo((): BrowserSession => {
    const chooseDomain = (domain: string) => {
      localStorage.setItem(DOMAIN_STORAGE_KEY, domain);
      setRememberedDomain(domain);
      setQueryParams({ domain }, "replace");
    };
    return { me, settings, rememberedDomain, chooseDomain, perform };
  }, [me, settings, rememberedDomain, perform]);

  return <SessionContext value={session}>{children}</SessionContext>;
}
