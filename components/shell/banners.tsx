import clsx from "clsx";
import { CirclePause, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { useApiMutation } from "../data/use-api-mutation";
import { useSession, useCan, useToday } from "../data/session";
import { useApiQuery } from "../data/queries";
import { RESUMING_ALL } from "../settings/pause-all";
import { Button } from "../ui/button";
import { formatExpiryTime } from "../labels/time";

/** The banners above every page: a backup alarm, passkeys reported lost, and all agents paused. */
export function GlobalBanners() {
  const act = useApiMutation();
  const { me, settings } = useSession();
  const today = useToday();
  const mayResume = useCan("updateSettings");
  const alarm = useApiQuery("listBackups", {}, { enabled: useCan("listBackups") }).data?.alarm;
  return (
    <>
      {alarm && (
        <Banner urgent icon={TriangleAlert}>
          {alarm}
        </Banner>
      )}
      {me.passkeysEndAt && (
        <Banner
          urgent
          icon={TriangleAlert}
          action={
            <Button onClick={() => void act("cancelRecovery", {}, { done: "Your passkeys stay" })}>
              Keep my passkeys
            </Button>
          }
        >
          <strong className="font-semibold">Your passkeys were reported lost,</strong> and work only until{" "}
          {formatExpiryTime(me.passkeysEndAt, settings.timeZone, today)}. If that was not you, stop it now.
        </Banner>
      )}
      {settings.agentsPaused && (
        <Banner
          icon={CirclePause}
          action={
            mayResume && (
              <Button onClick={() => void act("updateSettings", { agentsPaused: false }, RESUMING_ALL)}>
                Resume all agents
              </Button>
            )
          }
        >
          All agents are paused. None can claim a task.
        </Banner>
      )}
    </>
  );
}

interface Props {
  urgent?: boolean;
  icon: LucideIcon;
  action?: ReactNode;
  children: ReactNode;
}

function Banner({ urgent, icon: Icon, action, children }: Props) {
  return (
    <div
      role={urgent ? "alert" : "status"}
      className={clsx(
        "flex flex-wrap items-center justify-end gap-x-4 gap-y-2 border-b px-4 py-2 md:px-8",
        urgent ? "border-bad-fill bg-bad-fill/20" : "bg-well",
      )}
    >
      <p className={clsx("flex flex-1 gap-2.5", urgent ? "basis-72" : "basis-44")}>
        <Icon className={clsx("mt-0.5 size-4 shrink-0", urgent ? "text-bad" : "text-muted")} />
        <span className="min-w-0 wrap-anywhere">{children}</span>
      </p>
      {action}
    </div>
  );
}
