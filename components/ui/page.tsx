import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ReactNode, PropsWithChildren } from "react";
import type { PagedList } from "../data/queries";
import { formatRequestError } from "../labels/refusal";
import { Button } from "./button";

export function PageLayout({
  title,
  lead,
  wide,
  children,
}: {
  title?: string;
  lead?: ReactNode;
  wide?: boolean;
  children: ReactNode;
}) {
  return (
    <div
      className={clsx(
        "mx-auto w-full space-y-8 px-4 py-6 md:px-8 md:py-10",
        wide ? "max-w-5xl" : "max-w-4xl",
      )}
    >
      {title && (
        <header className="space-y-1">
          <h1 className="text-2xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
          {lead && <div className="text-muted">{lead}</div>}
        </header>
      )}
      {children}
    </div>
  );
}

export function PageSection({
  id,
  title,
  action,
  children,
}: {
  /** The element id, for links that jump straight to the section. */
  id?: string;
  title: string;
  action?: ReactNode;
  children: ReactNode;
}) {
  return (
    <section id={id} aria-label={title} className="flex scroll-mt-4 flex-col gap-2">
      <div className="flex min-h-8 items-center justify-between gap-3">
        <h2 className="font-semibold">{title}</h2>
        {action && <div className="-me-3 flex">{action}</div>}
      </div>
      {children}
    </section>
  );
}

export function RowList({ children }: PropsWithChildren) {
  return (
    <ul data-decides className="divide-y rounded-lg border empty:hidden">
      {children}
    </ul>
  );
}

interface ListRowProps {
  children: ReactNode;
  actions?: ReactNode;
  /** The content is several lines of prose, so the buttons wrap sooner. */
  isWordy?: boolean;
}

/**
 * A list row with its content followed by its action buttons. On a narrow screen the buttons wrap below the
 * content.
 */
export function ListRow({ children, actions, isWordy }: ListRowProps) {
  return (
    <li className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-2.5">
      <div className={clsx("min-w-0 flex-1 wrap-anywhere", isWordy ? "basis-72" : "basis-36")}>
        {children}
      </div>
      {actions && <div className="ms-auto flex flex-wrap items-center gap-2">{actions}</div>}
    </li>
  );
}

export function DescriptionList({ children }: PropsWithChildren) {
  return <dl className="grid grid-cols-[7rem_minmax(0,1fr)] items-baseline gap-x-3 gap-y-2">{children}</dl>;
}

export function DescriptionItem({ name, children }: { name: string; children: ReactNode }) {
  return (
    <>
      <dt className="wrap-anywhere text-muted">{name}</dt>
      <dd className="wrap-anywhere">{children}</dd>
    </>
  );
}

export function EmptyState({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
}) {
  return (
    <div className="mx-auto flex max-w-sm flex-col items-center gap-2 px-4 py-16 text-center">
      <Icon className="mb-1 size-8 text-edge" strokeWidth={1.5} />
      <h2 className="text-base font-semibold">{title}</h2>
      {children && <div className="space-y-3 wrap-anywhere text-muted">{children}</div>}
    </div>
  );
}

export function EmptyList({ children }: PropsWithChildren) {
  return <p className="rounded-lg border border-dashed px-4 py-3 text-muted">{children}</p>;
}

export function LoadingOrError({ error }: { error?: Error | null }) {
  return (
    <div role="status" className="px-2 py-3 text-muted">
      {error ? (
        formatRequestError(error)
      ) : (
        <div className="relative animate-late space-y-2.5">
          <span className="sr-only">Loading…</span>
          {["w-2/3", "w-5/6", "w-1/2"].map((width) => (
            <div key={width} className={clsx("h-3 max-w-md rounded-full bg-sunken", width)} />
          ))}
        </div>
      )}
    </div>
  );
}

/** The end of a paged list: a loading or error state, an empty-list message, or a "Show more" button. */
export function ListFooter({ list, empty }: { list: PagedList<unknown>; empty?: ReactNode }) {
  if (list.loading || list.error) return <LoadingOrError error={list.error} />;
  if (list.items.length === 0) return typeof empty === "string" ? <EmptyList>{empty}</EmptyList> : empty;
  if (!list.loadMore) return null;
  return (
    <Button look="quiet" className="w-full" onClick={list.loadMore}>
      Show more ({(list.total - list.items.length).toLocaleString("en")})
    </Button>
  );
}

/** Small print, such as the second line of a row. */
export function Hint({ children }: PropsWithChildren) {
  return <p className="text-xs text-muted">{children}</p>;
}

export function PagedRows<T>({
  list,
  empty,
  children,
}: {
  list: PagedList<T>;
  empty?: ReactNode;
  children: (item: T, index: number) => ReactNode;
}) {
  return (
    <>
      <RowList>{list.items.map(children)}</RowList>
      <ListFooter list={list} empty={empty} />
    </>
  );
}
