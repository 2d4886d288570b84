import clsx from "clsx";
import { Plus } from "lucide-react";
import Image from "next/image";
import { usePathname, useRouter } from "next/navigation";
import { useDesk, useDomain, useMay } from "../data/desk";
import type { Connection } from "../data/live";
import { useRead } from "../data/queries";
import { FILL } from "../ui/badge";
import { IconButton } from "../ui/button";
import { Segments } from "../ui/fields";
import { Link } from "../ui/link";
import { Menu } from "../ui/menu";
import { domainChoices } from "../words/intake";
import type { Toned } from "../words/labels";
import { SCREENS } from "./screens";

const CONNECTION: Record<Connection, Toned> = {
  connecting: ["Connecting", "plain"],
  live: ["Live", "good"],
  lost: ["Not live", "warn"],
  "not allowed": ["Not live", "plain"],
};

export function Sidebar({
  reviews,
  connection,
  onCapture,
}: {
  reviews: number;
  connection: Connection;
  onCapture: () => void;
}) {
  const { me, settings, chooseDomain } = useDesk();
  const domain = useDomain();
  const router = useRouter();
  const screens = SCREENS.filter(({ reads }) => !reads || me.actions.includes(reads));
  const pathname = usePathname();
  const mayCapture = useMay("createTask");
  const enabled = useMay("listReviewQueue");
  const waiting = useRead("listReviewQueue", { domain, limit: 1 }, { enabled }).data?.total ?? reviews;
  const [state, tone] = CONNECTION[connection];

  return (
    <header className="flex shrink-0 flex-wrap items-center gap-x-3 gap-y-2 border-b bg-canvas px-3 pt-2 pb-1 md:w-52 md:flex-col md:flex-nowrap md:items-stretch md:gap-4 md:border-e md:border-b-0 md:p-3">
      <div className="flex items-center gap-2 md:h-8 md:px-2">
        <Image src="/icon.svg" alt="" width={20} height={20} />
        <span className="flex-1 font-semibold max-md:sr-only">Docket</span>
        {mayCapture && <IconButton label="Capture a to-do" icon={Plus} onClick={onCapture} />}
      </div>

      <div className="flex-1 md:flex-none">
        <Segments
          label="Domain"
          of={[["", "All"], ...domainChoices(settings.domains)]}
          value={domain ?? ""}
          onChange={(value) => chooseDomain(value || undefined)}
        />
      </div>

      <nav
        aria-label="Screens"
        className="flex max-md:order-last max-md:w-full md:flex-1 md:flex-col md:gap-0.5"
      >
        {screens.map(({ href, label, icon: Icon, rare }) => (
          <Link
            key={href}
            href={href}
            aria-current={pathname === href || pathname.startsWith(`${href}/`) ? "page" : undefined}
            className={clsx(
              "relative flex items-center rounded-md font-medium whitespace-nowrap text-muted hover:text-ink aria-[current]:bg-sunken aria-[current]:text-ink max-md:flex-auto max-md:flex-col max-md:gap-0.5 max-md:py-1.5 max-md:text-xs md:h-8 md:gap-2.5 md:px-2",
              rare && "max-md:hidden",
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
          <Menu
            label="More screens"
            items={screens
              .filter(({ rare }) => rare)
              .map(({ label, href }) => [label, () => router.push(href)])}
          />
        </div>
      </nav>

      <div className="flex items-center justify-between gap-2 text-xs text-muted md:px-2">
        <span className="truncate max-md:hidden">{me.name}</span>
        <span role="status" className="flex shrink-0 items-center gap-1.5">
          <span className={clsx("size-2 rounded-full", FILL[tone])} />
          {state}
        </span>
      </div>
    </header>
  );
}
