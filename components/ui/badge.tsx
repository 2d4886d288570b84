import clsx from "clsx";
import type { PropsWithChildren } from "react";
import type { ColourTone, BadgeSpec } from "../labels/labels";

export const TONE_TINT_CLASSES: Record<ColourTone, string> = {
  plain: "bg-sunken text-muted",
  accent: "bg-accent/10 text-accent",
  good: "bg-good-fill/12 text-good",
  warn: "bg-warn-fill/14 text-warn",
  bad: "bg-bad-fill/10 text-bad",
};

export const TONE_FILL_CLASSES: Record<ColourTone, string> = {
  plain: "bg-edge",
  accent: "bg-accent",
  good: "bg-good-fill",
  warn: "bg-warn-fill",
  bad: "bg-bad-fill",
};

export function Badge({ of: [label, tone] }: { of: BadgeSpec }) {
  return (
    <span
      className={clsx(
        "inline-flex h-5 shrink-0 items-center rounded px-1.5 text-xs font-medium whitespace-nowrap",
        TONE_TINT_CLASSES[tone],
      )}
    >
      {label}
    </span>
  );
}

export function Callout({ tone = "plain", children }: PropsWithChildren<{ tone?: ColourTone }>) {
  return (
    <div className={clsx("rounded-lg px-4 py-3", TONE_TINT_CLASSES[tone])}>
      <div className="space-y-2 wrap-anywhere text-ink">{children}</div>
    </div>
  );
}

/**
 * A progress bar that is hidden from screen readers, because the same information is always shown beside it
 * as text.
 */
export function ProgressBar({ fraction, tone }: { fraction: number; tone: ColourTone }) {
  return (
    <span aria-hidden className="block h-1 w-full overflow-hidden rounded-full bg-line">
      <span
        className={clsx("block h-full rounded-full", TONE_FILL_CLASSES[tone])}
        style={{ width: `${Math.round(100 * Math.min(1, Math.max(0, fraction)))}%` }}
      />
    </span>
  );
}
