"use client";

import {
  CalendarClock,
  CalendarDays,
  ChevronRight,
  ClipboardCheck,
  Coffee,
  Eye,
  HeartPulse,
  Hourglass,
  Inbox,
  type LucideIcon,
} from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import type { CatchUpView } from "@/lib/contracts/views/agenda";
import type { CatchUpGroup } from "@/lib/domain/agenda/catch-up";
import { counted } from "@/lib/domain/text";
import { useAct } from "../data/act";
import { useDomain } from "../data/desk";
import { useRead } from "../data/queries";
import { Empty, Page, Pending } from "../ui/page";
import { Ago } from "../ui/time";
import { sayList } from "../words/list";
import { CatchUpLine } from "./line";
import { Welcome } from "./welcome";

const GROUP: Record<CatchUpGroup, { title: string; icon: LucideIcon }> = {
  reviews: { title: "To review", icon: ClipboardCheck },
  leases: { title: "Quiet or stopped runs", icon: HeartPulse },
  overdue: { title: "Past their date", icon: CalendarClock },
  today: { title: "Today", icon: CalendarDays },
  chase: { title: "To chase", icon: Hourglass },
  inbox: { title: "To file", icon: Inbox },
  findings: { title: "For you to look at", icon: Eye },
};

/** A longer group starts folded, so that the page can be read at a glance. */
const UNFOLDED = 5;

export function CatchUp({ welcome }: { welcome: boolean }) {
  const act = useAct();
  const domain = useDomain();
  const { data, error } = useRead("getCatchUp", { domain });
  // Kept from the first view, because saying "seen" resets it.
  const [since] = useState(data?.since);
  const [firstRun] = useState(welcome);
  const markSeen = useEffectEvent(() => void act("markSeen", {}, { quiet: true }));
  useEffect(() => markSeen(), []);

  return (
    <Page
      title={firstRun ? "Welcome to Docket" : "Catch-up"}
      lead={firstRun ? "A few steps, each of which can wait." : <Since since={since} />}
    >
      {firstRun && <Welcome />}
      {!data && <Pending error={error} />}
      {data?.groups.length === 0 && !firstRun && (
        <Empty icon={Coffee} title="Nothing needs you">
          No reviews, stopped runs, dates or waits{domain && ` in ${domain}`} call for attention.
        </Empty>
      )}
      <div className="space-y-4 empty:hidden">
        {data?.groups.map((group) => (
          <Group key={group.key} group={group} />
        ))}
      </div>
    </Page>
  );
}

function Since({ since }: { since: CatchUpView["since"] | undefined }) {
  const news =
    since &&
    [
      since.runs > 0 && `${counted(since.runs, "run")} started`,
      since.submissions > 0 && counted(since.submissions, "submission"),
      since.filed > 0 && `${counted(since.filed, "item")} came in`,
    ].filter((words) => words !== false);
  if (!since || !news?.length) return null;
  return (
    <>
      Since you last looked (<Ago at={since.at} />
      ): {sayList(news)}.
    </>
  );
}

function Group({ group: { key, count, items } }: { group: CatchUpView["groups"][number] }) {
  const { title, icon: Icon } = GROUP[key];
  const [open] = useState(count <= UNFOLDED);
  return (
    <section aria-label={title}>
      <details open={open} className="group">
        <summary className="flex h-9 list-none items-center gap-2.5 rounded-md">
          <Icon className="size-4 text-muted" />
          <h2 className="font-semibold">{title}</h2>
          <span className="text-muted tabular-nums">{count.toLocaleString("en")}</span>
          <ChevronRight className="size-4 text-muted transition-transform group-open:rotate-90" />
        </summary>
        <ul className="divide-y rounded-lg border">
          {items.map((item) => (
            <CatchUpLine key={`${item.id} ${item.detail}`} group={key} item={item} />
          ))}
          {count > items.length && (
            <li className="px-4 py-2.5 text-muted">
              {(count - items.length).toLocaleString("en")} more will appear as you clear these.
            </li>
          )}
        </ul>
      </details>
    </section>
  );
}
