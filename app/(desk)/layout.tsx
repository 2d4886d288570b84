import type { ReactNode } from "react";
import { Providers } from "@/components/data/providers";
import { Frame } from "@/components/frame/frame";
import { knownDomain } from "@/components/data/keys";
import { load } from "@/lib/http/page-loader";
import { perform } from "../actions";
import { rememberedDomain } from "./prefetched";

export default async function DeskLayout({ children }: { children: ReactNode }) {
  const me = await load("getMe", {});
  const settings = await load("getSettings", {});
  const domain = knownDomain(settings.domains, await rememberedDomain());
  const reviews = me.actions.includes("listReviewQueue")
    ? (await load("listReviewQueue", { domain, limit: 1 })).total
    : 0;
  return (
    <Providers perform={perform} first={{ me, settings, domain, now: new Date().toISOString() }}>
      <Frame reviews={reviews}>{children}</Frame>
    </Providers>
  );
}
