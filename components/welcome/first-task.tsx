import type { OperationInput } from "@/lib/contracts/operations";
import type { TaskRow } from "@/lib/contracts/views/cards";
import { isDoneStatus } from "@/lib/domain/work/task";
import { CardLink } from "../card/card-link";
import { useApiQuery } from "../data/queries";
import { useApiMutation } from "../data/use-api-mutation";
import { TASK_STATUS_BADGES } from "../labels/labels";
import { AsyncButton } from "../ui/async-button";
import { CopyableText } from "../ui/copyable";
import { ButtonLink } from "../ui/link";

const FIRST_TASK_TAG = "first-task";

/**
 * The sample task for a new user's first agent. Any agent can do it, because it needs no vault and only
 * Docket's own tools.
 */
const FIRST_TASK = {
  title: "Introduce yourself",
  tags: [FIRST_TASK_TAG],
  status: "ready",
  nextAction:
    "Tell the owner what you can do for them. As evidence, give a readback of this task's policy as Docket showed it to you.",
  definitionOfDone: ["It says what the agent can and cannot do", "It suggests one job to hand over next"],
  requiredEvidence: ["readback"],
  executionMode: "agent_execute_low_risk",
  riskLevel: "low",
  allowedEffects: ["read"],
  reviewGate: "human",
} satisfies OperationInput<"createTask">;

export function useOnboardingTask() {
  const { data, isPending } = useApiQuery("listTasks", { tag: FIRST_TASK_TAG, order: "recent", limit: 1 });
  return { first: data?.items.find(({ status }) => status !== "cancelled"), isPending };
}

export function OnboardingTaskStep({ task }: { task: TaskRow | undefined }) {
  const act = useApiMutation();
  if (!task)
    return (
      <AsyncButton busyLabel="Making it…" run={() => act("createTask", FIRST_TASK)}>
        Make the task
      </AsyncButton>
    );
  if (task.status === "submitted")
    return (
      <ButtonLink href={`/review?task=${task.ref}`} look="primary">
        Review it
      </ButtonLink>
    );
  if (task.status === "ready")
    return (
      <>
        <p>Say this to your agent. This page shows when it starts.</p>
        <CopyableText
          label="What to say"
          text={`Use the docket tools to claim ${task.ref}, do what it asks, and submit it.`}
        />
      </>
    );
  return (
    <p role="status">
      <CardLink card={task} />
      {task.lease
        ? ` is with ${task.lease.holder.name}.`
        : isDoneStatus(task.status)
          ? " is approved. On any task, “Hand to an agent” does the same."
          : ` is ${TASK_STATUS_BADGES[task.status][0].toLowerCase()}.`}
    </p>
  );
}
