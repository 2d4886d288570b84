"use client";

import type { ReactNode } from "react";
import { Toaster } from "sonner";
import { MovesProvider } from "../moves/moves";
import { useLive } from "../data/live";
import { Banners } from "./banners";
import { Shortcuts } from "./shortcuts";
import { Sidebar } from "./sidebar";

const TOAST = {
  unstyled: true,
  classNames: {
    // A dialog turns pointer events off for everything outside it.
    toast:
      "pointer-events-auto flex w-full items-center gap-3 rounded-lg border bg-surface px-4 py-3 font-sans text-sm text-ink shadow-lg",
    content: "min-w-0 flex-1 wrap-anywhere",
    icon: "text-warn",
    actionButton: "h-6 font-medium text-accent",
  },
};

export function Frame({ reviews, children }: { reviews: number; children: ReactNode }) {
  const connection = useLive();
  return (
    <MovesProvider>
      <div className="flex h-dvh flex-col max-md:pb-14 md:flex-row">
        <a
          href="#main"
          className="sr-only z-50 rounded-md bg-surface focus:not-sr-only focus:absolute focus:p-2"
        >
          Skip to content
        </a>
        <Shortcuts>{(open) => <Sidebar reviews={reviews} connection={connection} open={open} />}</Shortcuts>
        <div className="flex min-h-0 min-w-0 flex-1 flex-col">
          {connection === "lost" && (
            <p role="alert" className="bg-warn-fill/14 px-4 py-2 text-center text-warn">
              Docket is not answering. This page will catch up by itself when it is back.
            </p>
          )}
          <Banners />
          <main id="main" className="relative min-h-0 flex-1 overflow-y-auto">
            {children}
          </main>
        </div>
      </div>
      {/* Clear of the review’s verdict buttons, and of the mark that says whether the page is live. */}
      <Toaster
        position="bottom-left"
        offset={{ left: 12, bottom: 40 }}
        mobileOffset={{ bottom: 68 }}
        toastOptions={TOAST}
      />
    </MovesProvider>
  );
}
