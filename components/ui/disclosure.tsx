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
