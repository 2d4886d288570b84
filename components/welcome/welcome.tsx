"use client";

import clsx from "clsx";
import { Check } from "lucide-react";
import { redirect } from "next/navigation";
import { type ReactNode, useEffect } from "react";
import { isDoneStatus } from "@/lib/domain/work/task";
import { useApiQuery, useWholeList } from "../data/queries";
import { useSession, useIsOwner } from "../data/session";
import { ModelForm } from "../model/model-form";
import { AddPasskeyForm } from "../passkeys/add-passkey";
import { AddParticipantForm } from "../settings/add-participant";
import { VaultPathForm } from "../settings/vault-form";
import { QuickAddTaskForm } from "../shell/capture";
import { TONE_TINT_CLASSES } from "../ui/badge";
import { ButtonLink } from "../ui/link";
import { PageLayout, LoadingOrError } from "../ui/page";
import { OnboardingTaskStep, useOnboardingTask } from "./first-task";
import { startOnboarding, finishOnboarding } from "./onboarding-state";

export const WELCOME_PAGE_HEADING = {
  title: "Welcome to Docket",
  lead: "A few steps, each of which can wait.",
};

export function WelcomeScreen() {
  if (!useIsOwner()) redirect("/");
  return (
    <PageLayout {...WELCOME_PAGE_HEADING}>
      <OnboardingChecklist />
    </PageLayout>
  );
}

export function OnboardingChecklist() {
  const { me, settings } = useSession();
  const { first, isPending } = useOnboardingTask();
  const tasks = useApiQuery("listTasks", { limit: 1 });
  const everybody = useWholeList("listParticipants", {});
  const hasAgent = everybody.data?.some(({ kind, retiredAt }) => kind === "agent" && !retiredAt) ?? false;
  const isReviewed = first !== undefined && isDoneStatus(first.status);
  useEffect(() => (isReviewed ? finishOnboarding() : startOnboarding()), [isReviewed]);
  if (isPending || !tasks.data || !everybody.data)
    return <LoadingOrError error={tasks.error ?? everybody.error} />;

  return (
    <>
      <ol className="divide-y rounded-lg border [counter-reset:step]">
        <OnboardingStep
          done={settings.vaultPath !== null}
          title={settings.vaultPath ? "Your notes are connected" : "Point Docket at your notes"}
          says="Any folder of Markdown will do. Connecting it changes nothing in it."
        >
          <VaultPathForm hideLabel />
        </OnboardingStep>
        <OnboardingStep
          done={tasks.data.total > (first ? 1 : 0)}
          title="Add a to-do"
          says="A title is enough. Later, the C key does this on any screen."
        >
          <QuickAddTaskForm />
        </OnboardingStep>
        <OnboardingStep
          done={settings.model !== null}
          title={settings.model ? "A model reads what comes in" : "Choose a model"}
          says="With one, Docket understands mail and voice notes, keeps your notes current and answers questions."
        >
          <ModelForm />
        </OnboardingStep>
        <OnboardingStep
          done={hasAgent}
          title="Connect an agent"
          says="Name it, and paste what Docket shows into Claude Code or another MCP client."
        >
          <AddParticipantForm kind="agent" />
        </OnboardingStep>
        <OnboardingStep
          done={isReviewed}
          title="Review its first task"
          says="The agent introduces itself and hands in evidence. You judge it, as you will all its work."
        >
          <OnboardingTaskStep task={first} />
        </OnboardingStep>
        <OnboardingStep
          done={me.hasPasskey}
          title={me.hasPasskey ? "Your approvals need your passkey" : "Protect your approvals with a passkey"}
          says="Without one, a program on this computer could sign in as you and approve its own work."
        >
          {!me.hasPasskey && <AddPasskeyForm />}
        </OnboardingStep>
      </ol>
      <div className="flex flex-wrap gap-2">
        <ButtonLink href="/board" look="primary">
          Go to the board
        </ButtonLink>
        <ButtonLink href="/board" onClick={finishOnboarding} look="quiet">
          Put this guide away
        </ButtonLink>
      </div>
    </>
  );
}

function OnboardingStep({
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
          done ? TONE_TINT_CLASSES.good : "bg-sunken before:content-[counter(step)]",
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
