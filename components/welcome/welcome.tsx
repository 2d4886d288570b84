"use client";

import clsx from "clsx";
import { Check } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { isDone } from "@/lib/domain/work/task";
import { useDesk } from "../data/desk";
import { useParticipants, useRead } from "../data/queries";
import { CaptureForm } from "../frame/capture";
import { AddPasskey } from "../passkeys/add-passkey";
import { AddParticipant } from "../settings/add-participant";
import { VaultForm } from "../settings/vault-form";
import { TINT } from "../ui/badge";
import { buttonClass } from "../ui/button";
import { Link } from "../ui/link";
import { Page } from "../ui/page";
import { FirstTask, useFirstTask } from "./first-task";
import { beginSettingUp, endSettingUp } from "./setting-up";

export const GREETING = { title: "Welcome to Docket", lead: "A few steps, each of which can wait." };

export function WelcomeScreen() {
  return (
    <Page {...GREETING}>
      <Welcome />
    </Page>
  );
}

export function Welcome() {
  const { me, settings } = useDesk();
  const first = useFirstTask();
  const tasks = useRead("listTasks", { limit: 1 }).data?.total ?? 0;
  const hasAgent = useParticipants().some(({ kind }) => kind === "agent");
  const isReviewed = first !== undefined && isDone(first.status);
  useEffect(() => (isReviewed ? endSettingUp() : beginSettingUp()), [isReviewed]);

  return (
    <>
      <ol className="divide-y rounded-lg border [counter-reset:step]">
        <Step
          done={settings.vaultPath !== null}
          title={settings.vaultPath ? "Your notes are connected" : "Point Docket at your notes"}
          says="Any folder of Markdown will do. Connecting it changes nothing in it."
        >
          <VaultForm hideLabel />
        </Step>
        <Step
          done={tasks > (first ? 1 : 0)}
          title="Add a to-do"
          says="A title is enough. Later, the C key does this on any screen."
        >
          <CaptureForm />
        </Step>
        <Step
          done={hasAgent}
          title="Connect an agent"
          says="Name it, and paste what Docket shows into Claude Code or another MCP client."
        >
          <AddParticipant kind="agent" />
        </Step>
        <Step
          done={isReviewed}
          title="Review its first task"
          says="The agent introduces itself and hands in evidence. You judge it, as you will all its work."
        >
          <FirstTask task={first} />
        </Step>
        <Step
          done={me.hasPasskey}
          title={me.hasPasskey ? "Your approvals need your passkey" : "Protect your approvals with a passkey"}
          says="Without one, a program on this computer could sign in as you and approve its own work."
        >
          {!me.hasPasskey && <AddPasskey />}
        </Step>
      </ol>
      <div className="flex flex-wrap gap-2">
        <Link href="/board" className={buttonClass("primary")}>
          Go to the board
        </Link>
        <Link href="/board" className={buttonClass("quiet")} onClick={endSettingUp}>
          Put this guide away
        </Link>
      </div>
    </>
  );
}

function Step({
  done,
  title,
  says,
  children,
}: {
  done: boolean;
  title: string;
  says: string;
  children: ReactNode;
}) {
  return (
    <li className="flex gap-3 p-4 [counter-increment:step]">
      <span
        className={clsx(
          "grid size-6 shrink-0 place-items-center rounded-full text-xs font-medium",
          done ? TINT.good : "bg-sunken before:content-[counter(step)]",
        )}
      >
        {done && <Check role="img" aria-label="Done" className="size-3.5" />}
      </span>
      <div className="min-w-0 flex-1 space-y-3">
        <div>
          <h2 className="font-semibold">{title}</h2>
          <p className="text-muted">{says}</p>
        </div>
        {children}
      </div>
    </li>
  );
}
