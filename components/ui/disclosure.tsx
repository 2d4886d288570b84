import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import type { ComponentProps } from "react";

/** The `<summary>` of a `<details>` element, with Docket's own arrow in place of the browser's. */
export function DisclosureSummary({ className, children, ...props }: ComponentProps<"summary">) {
  return (
    <summary className={clsx("flex list-none items-center gap-1.5 rounded-md", className)} {...props}>
      <ChevronRight className="size-3.5 shrink-0 opacity-70 transition-transform [[open]>*>&]:rotate-90" />
      {children}
    </summary>
  );
}

interface Props extends ComponentProps<"details"> {
  title: string;
  look?: "muted" | "strong";
}

/** A line of text that unfolds to show more. */
export function Disclosure({ title, look, children, ...props }: Props) {
  return (
    <details {...props}>
      <DisclosureSummary className={clsx("w-fit py-1", look === "strong" ? "font-medium" : "text-muted")}>
        {title}
      </DisclosureSummary>
      {children}
    </details>
  );
}
