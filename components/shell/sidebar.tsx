import clsx from "clsx";
import { Ellipsis, Plus, Rocket, Search } from "lucide-react";
import { usePathname } from "next/navigation";
import { useState, type ComponentProps } from "react";
import type { LiveConnectionState } from "../data/live-updates";
import { useApiQuery } from "../data/queries";
import { useSession, useDomain, useCan } from "../data/session";
import { nameOptions, type BadgeSpec } from "../labels/labels";
import { TONE_FILL_CLASSES } from "../ui/badge";
import { IconButton } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { SegmentedControl } from "../ui/fields";
import { KeyboardKey } from "../ui/keyboard-key";
import { Link } from "../ui/link";
import { useIsOnboarding } from "../welcome/onboarding-state";
import { Logo } from "./logo";
import { type NavigationItem, listAllowedScreens } from "./screens";
import type { OpenGlobalDialog } from "./shortcuts";

const CONNECTION_BADGES: Record<LiveConnectionState, BadgeSpec> = {
  connecting: ["Connecting", "plain"],
  live: ["Live", "good"],
  lost: ["Not live", "warn"],
  "not allowed": ["Not live", "plain"],
};

const WELCOME_NAVIGATION_ITEM: Omit<NavigationItem, "key"> = {
  href: "/welcome",
  label: "Get started",
  icon: Rocket,
  rare: true,
  startsGroup: true,
};

const SIDEBAR_ROW_CLASS =
  "flex items-center rounded-md font-medium whitespace-nowrap text-muted hover:text-ink md:h-8 md:gap-2.5 md:px-2";

/** The navigation sidebar. On a phone it becomes a top bar, and the links to screens move to a bottom bar. */
export function Sidebar({ connection, open }: { connection: LiveConnectionState; open: OpenGlobalDialog }) {
  const { me, settings, chooseDomain } = useSession();
  const domain = useDomain();
  const mayCapture = useCan("createTask");
  const [state, tone] = CONNECTION_BADGES[connection];

  return (
    <header className="flex shrink-0 items-center gap-2 border-b bg-canvas px-3 py-2 md:w-52 md:flex-col md:items-stretch md:gap-3 md:overflow-y-auto md:border-e md:border-b-0 md:p-3">
      <div className="flex items-center gap-2 md:h-8 md:px-2">
        <Logo className="size-5" />
        <span className="font-semibold max-md:sr-only">Docket</span>
      </div>

      <div className="min-w-0 flex-1 md:flex-none">
        <SegmentedControl
          wraps
          label="Domain"
          of={[["", "All"], ...nameOptions(settings.domains)]}
          value={domain ?? ""}
          onChange={chooseDomain}
        />
      </div>

      <div className="flex md:flex-col md:gap-0.5">
        <SidebarButton label="Search" icon={Search} shortcut="Mod K" onClick={() => open("palette")} />
        {mayCapture && (
          <SidebarButton label="Capture" icon={Plus} shortcut="c" onClick={() => open("capture")} />
        )}
      </div>

      <NavigationLinks />

      <div className="flex items-center justify-between gap-2 text-xs text-muted md:px-2">
        <span className="truncate max-md:hidden">{me.name}</span>
        <span role="status" className="flex shrink-0 items-center gap-1.5">
          <span className={clsx("size-2 rounded-full", TONE_FILL_CLASSES[tone])} />
          <span className="max-md:sr-only">{state}</span>
        </span>
      </div>
    </header>
  );
}

function SidebarButton({
  label,
  icon: Icon,
  shortcut,
  onClick,
}: ComponentProps<typeof IconButton> & { shortcut: string }) {
  return (
    <button
      type="button"
      className={clsx(SIDEBAR_ROW_CLASS, "max-md:size-8 max-md:justify-center")}
      onClick={onClick}
    >
      <Icon className="size-4" />
      <span className="flex-1 text-start max-md:sr-only">{label}</span>
      <KeyboardKey hint name={shortcut} />
    </button>
  );
}

function NavigationLinks() {
  const [showsMore, setShowsMore] = useState(false);
  const { me } = useSession();
  const screens = [
    ...listAllowedScreens(me),
    ...(useIsOnboarding() && me.role === "owner" ? [WELCOME_NAVIGATION_ITEM] : []),
  ];
  const pathname = usePathname();
  const enabled = useCan("listReviewQueue");
  const waiting =
    useApiQuery("listReviewQueue", { domain: useDomain(), limit: 1 }, { enabled }).data?.total ?? 0;

  return (
    <nav
      aria-label="Screens"
      className="flex max-md:fixed max-md:inset-x-0 max-md:bottom-0 max-md:z-20 max-md:h-14 max-md:items-center max-md:border-t max-md:bg-canvas max-md:px-2 md:flex-1 md:flex-col md:gap-0.5"
    >
      {screens.map(({ href, label, icon: Icon, rare, startsGroup }) => (
        <Link
          key={href}
          href={href}
          aria-current={pathname === href || pathname.startsWith(`${href}/`) ? "page" : undefined}
          className={clsx(
            SIDEBAR_ROW_CLASS,
            "relative shrink-0 aria-[current]:bg-sunken aria-[current]:text-ink max-md:flex-auto max-md:flex-col max-md:gap-0.5 max-md:py-1.5 max-md:text-xs",
            rare && "max-md:hidden",
            startsGroup && "md:mt-3",
          )}
        >
          <Icon className="size-4" />
          {label}
          {href === "/review" && waiting > 0 && (
            <span className="ms-auto rounded-full bg-accent px-1.5 text-xs text-on-accent tabular-nums max-md:absolute max-md:end-0 max-md:top-0.5">
              {waiting}
            </span>
          )}
        </Link>
      ))}
      <div className="grid w-10 place-items-center md:hidden">
        <IconButton
          label="More screens"
          icon={Ellipsis}
          className="size-10"
          onClick={() => setShowsMore(true)}
        />
      </div>
      {showsMore && (
        <Dialog title="More screens" onClose={() => setShowsMore(false)}>
          {screens
            .filter(({ rare }) => rare)
            .map(({ href, label, icon: Icon }) => (
              <Link
                key={href}
                href={href}
                className="flex h-11 items-center gap-3 font-medium"
                onClick={() => setShowsMore(false)}
              >
                <Icon className="size-4 text-muted" />
                {label}
              </Link>
            ))}
        </Dialog>
      )}
    </nav>
  );
}
