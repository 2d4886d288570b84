import type { ReactNode } from "react";

/** A block of verbatim text that scrolls when it is long. */
export function PreformattedText({ label, children }: { label: string; children: ReactNode }) {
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
