import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "../ui/link";

interface Props {
  href: string;
  icon?: LucideIcon;
  title: ReactNode;
  aside: ReactNode;
  /** An excerpt to show below the title. */
  children?: ReactNode;
}

/** A list row that is a single link, for a search result or a note. */
export function SearchResultRow({ href, icon: Icon, title, aside, children }: Props) {
  return (
    <li>
      <Link data-item href={href} className="flex gap-2.5 px-4 py-2.5 -outline-offset-2 hover:bg-well">
        {Icon && <Icon className="mt-0.5 size-4 shrink-0 text-muted" />}
        <span className="min-w-0 flex-1 space-y-0.5">
          <span className="flex flex-wrap items-baseline justify-between gap-x-4">
            <span dir="auto" className="font-medium wrap-anywhere">
              {title}
            </span>
            <span className="min-w-0 text-xs wrap-anywhere text-muted">{aside}</span>
          </span>
          {children && (
            <span dir="auto" className="line-clamp-3 wrap-anywhere text-muted">
              {children}
            </span>
          )}
        </span>
      </Link>
    </li>
  );
}
