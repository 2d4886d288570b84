import {
  BookOpen,
  CalendarDays,
  ChartColumn,
  ClipboardCheck,
  Columns3,
  HeartPulse,
  History,
  Inbox,
  KeyRound,
  type LucideIcon,
  Settings,
  Sun,
} from "lucide-react";
import type { OperationName } from "@/lib/contracts/operations";
import type { Me } from "@/lib/contracts/views/people";

export interface Screen {
  href: string;
  label: string;
  icon: LucideIcon;
  /** It follows `g` on the keyboard. */
  key: string;
  /** It is offered only to those who may ask this. */
  reads?: OperationName;
  /** On a phone it is behind "More". */
  rare?: boolean;
  /** It begins a group. */
  apart?: boolean;
}

const SCREENS: Screen[] = [
  { href: "/", label: "Catch-up", icon: Sun, key: "c", reads: "getCatchUp" },
  { href: "/board", label: "Board", icon: Columns3, key: "b", reads: "listCases" },
  { href: "/review", label: "Review", icon: ClipboardCheck, key: "r", reads: "listReviewQueue" },
  { href: "/leases", label: "Leases", icon: HeartPulse, key: "l", reads: "listLeases", rare: true },
  { href: "/inbox", label: "Inbox", icon: Inbox, key: "i", reads: "listInbox" },
  { href: "/week", label: "Week", icon: CalendarDays, key: "w", reads: "getWeek" },
  { href: "/vault", label: "Vault", icon: BookOpen, key: "v", reads: "listNotes" },
  {
    href: "/activity",
    label: "Activity",
    icon: History,
    key: "y",
    reads: "listBatches",
    rare: true,
    apart: true,
  },
  { href: "/metrics", label: "Metrics", icon: ChartColumn, key: "m", reads: "getMetrics", rare: true },
  { href: "/access", label: "Access", icon: KeyRound, key: "a", rare: true },
  { href: "/settings", label: "Settings", icon: Settings, key: "s", rare: true },
];

export function screensFor(me: Me): Screen[] {
  return SCREENS.filter(({ reads }) => !reads || me.actions.includes(reads));
}
