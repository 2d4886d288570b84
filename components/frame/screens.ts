import { BookOpen, ClipboardCheck, Columns3, HeartPulse, KeyRound, Settings, Sun } from "lucide-react";

/** `key` follows `g` on the keyboard. */
export const SCREENS = [
  { href: "/", label: "Catch-up", icon: Sun, key: "c" },
  { href: "/board", label: "Board", icon: Columns3, key: "b" },
  { href: "/review", label: "Review", icon: ClipboardCheck, key: "r" },
  { href: "/leases", label: "Leases", icon: HeartPulse, key: "l" },
  { href: "/vault", label: "Vault", icon: BookOpen, key: "v" },
  { href: "/access", label: "Access", icon: KeyRound, key: "a" },
  { href: "/settings", label: "Settings", icon: Settings, key: "s" },
];
