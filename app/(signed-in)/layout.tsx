import { headers } from "next/headers";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { SESSION_PREFETCH_SCRIPT } from "@/components/data/proof";
import { AppProviders } from "@/components/data/providers";
import { AppShell } from "@/components/shell/app-shell";
import { readCookieCredential } from "@/lib/http/credentials";
import { performOperation } from "../actions";

/**
 * The layout of every signed-in page. A page request carries the cookie but not the sign-in proof, so the
 * server renders no data. The browser fetches the data itself and sends the proof with it.
 */
export default async function SignedInLayout({ children }: { children: ReactNode }) {
  const sent = await headers();
  if (!readCookieCredential(sent)) redirect("/sign-in");
  const nonce = /'nonce-([^']+)'/.exec(sent.get("content-security-policy") ?? "")?.[1];
  return (
    <>
      <script nonce={nonce} suppressHydrationWarning>
        {SESSION_PREFETCH_SCRIPT}
      </script>
      <AppProviders perform={performOperation}>
        <AppShell>{children}</AppShell>
      </AppProviders>
    </>
  );
}
