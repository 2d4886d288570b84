import clsx from "clsx";
import { CirclePause, KeyRound, type LucideIcon, TriangleAlert } from "lucide-react";
import { type ReactNode, useSyncExternalStore } from "react";
import { useAct } from "../data/act";
import { useDesk, useMay, useToday } from "../data/desk";
import { readProof } from "../data/proof";
import { useRead } from "../data/queries";
import { Button, buttonClass } from "../ui/button";
import { Link } from "../ui/link";
import { sayUntil } from "../words/time";

/** What holds for the whole of Docket, above every page. */
export function Banners() {
  const act = useAct();
  const { me, settings } = useDesk();
  const today = useToday();
  const mayResume = useMay("updateSettings");
  const alarm = useRead("listBackups", {}, { enabled: useMay("listBackups") }).data?.alarm;
  const hasProof = useSyncExternalStore(
    () => () => undefined,
    () => readProof() !== "",
    () => true,
  );
  return (
    <>
      {/* An app that is installed from Safari is given the browser's cookies, and not its storage. */}
      {!hasProof && (
        <Banner
          icon={KeyRound}
          action={
            <Link href="/sign-in" className={buttonClass()}>
              Sign in
            </Link>
          }
        >
          This window can read, but must sign in before it changes anything.
        </Banner>
      )}
      {alarm && (
        <Banner urgent icon={TriangleAlert} action={null}>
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
          {sayUntil(me.passkeysEndAt, settings.timeZone, today)}. If that was not you, stop it now.
        </Banner>
      )}
      {settings.agentsPaused && (
        <Banner
          icon={CirclePause}
          action={
            mayResume && (
              <Button
                onClick={() =>
                  void act("updateSettings", { agentsPaused: false }, { done: "Agents can claim again" })
                }
              >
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
  action: ReactNode;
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
