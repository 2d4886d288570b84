import type { ReactNode } from "react";

/** Exact text, which scrolls when it is long. */
export function Excerpt({ label, children }: { label: string; children: ReactNode }) {
  return (
    <pre
      role="group"
      aria-label={label}
      tabIndex={0}
      dir="ltr"
      className="max-h-96 overflow-y-auto rounded-lg bg-well p-3 text-xs leading-5 wrap-anywhere whitespace-pre-wrap"
    >
      {children}
    </pre>
  );
}
