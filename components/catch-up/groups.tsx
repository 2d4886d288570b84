import {
  Cake,
  CalendarClock,
  CalendarDays,
  ChevronRight,
  ClipboardCheck,
  Compass,
  Eye,
  HeartPulse,
  Hourglass,
  Inbox,
  type LucideIcon,
  Sun,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import type { CatchUpView } from "@/lib/contracts/views/agenda";
import { type CatchUpGroup, GROUP_NAMES } from "@/lib/domain/agenda/catch-up";
import { AgendaRow, keyOf } from "../agenda/item";
import { Rows } from "../ui/page";
import { LineCommands } from "./line";

export type Group = CatchUpView["groups"][number];

const ICON: Record<CatchUpGroup, LucideIcon> = {
  reviews: ClipboardCheck,
  leases: HeartPulse,
  overdue: CalendarClock,
  today: Sun,
  upcoming: CalendarDays,
  birthdays: Cake,
  chase: Hourglass,
  inbox: Inbox,
  weeklyReview: Compass,
  findings: Eye,
};

/** A longer group starts folded, so that the page can be read at a glance. */
const UNFOLDED = 5;

export function Groups({ groups, unfolded = false }: { groups: Group[]; unfolded?: boolean }) {
  return (
    <div className="space-y-4 empty:hidden">
      {groups.map(({ key, count, items }) => (
        <Fold
          key={key}
          title={GROUP_NAMES[key]}
          icon={ICON[key]}
          count={count}
          unfolded={unfolded || count <= UNFOLDED}
        >
          {items.map((item) => (
            <AgendaRow key={keyOf(item)} item={item} actions={<LineCommands group={key} item={item} />} />
          ))}
          {count > items.length && (
            <li className="px-4 py-2.5 text-muted">
              {(count - items.length).toLocaleString("en")} more will appear as you clear these.
            </li>
          )}
        </Fold>
      ))}
    </div>
  );
}

interface FoldProps {
  title: string;
  icon: LucideIcon;
  count: number;
  unfolded: boolean;
  children: ReactNode;
}

export function Fold({ title, icon: Icon, count, unfolded, children }: FoldProps) {
  const [began] = useState(unfolded);
  return (
    <section aria-label={title}>
      <details open={began || unfolded} className="group">
        <summary className="flex h-9 list-none items-center gap-2.5 rounded-md">
          <Icon className="size-4 text-muted" />
          <h2 className="font-semibold">{title}</h2>
          <span className="text-muted tabular-nums">{count.toLocaleString("en")}</span>
          <ChevronRight className="size-4 text-muted transition-transform group-open:rotate-90" />
        </summary>
        <Rows>{children}</Rows>
      </details>
    </section>
  );
}
