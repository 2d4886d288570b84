import type { Input } from "@/lib/contracts/operations";
import type { TaskRow } from "@/lib/contracts/views/cards";
import { isDone } from "@/lib/domain/work/task";
import { CardLink } from "../card/card-link";
import { useAct } from "../data/act";
import { useRead } from "../data/queries";
import { buttonClass } from "../ui/button";
import { Copyable } from "../ui/copyable";
import { Link } from "../ui/link";
import { SlowButton } from "../ui/slow-button";
import { STATUS } from "../words/labels";

const TAG = "first-task";

/** Any agent can do it, with no vault and no tools but Docket's. */
const FIRST_TASK = {
  title: "Introduce yourself",
  tags: [TAG],
  status: "ready",
  nextAction:
    "Tell the owner what you can do for them. As evidence, give a readback of this task's policy as Docket showed it to you.",
  definitionOfDone: ["It says what the agent can and cannot do", "It suggests one job to hand over next"],
  requiredEvidence: ["readback"],
  executionMode: "agent_execute_low_risk",
  riskLevel: "low",
  allowedEffects: ["read"],
  reviewGate: "human",
} satisfies Input<"createTask">;

export function useFirstTask(): TaskRow | undefined {
  const [task] = useRead("listTasks", { tag: TAG, order: "recent", limit: 1 }).data?.items ?? [];
  return task?.status === "cancelled" ? undefined : task;
}

export function FirstTask({ task }: { task: TaskRow | undefined }) {
  const act = useAct();
  if (!task)
    return (
      <SlowButton doing="Making it…" run={() => act("createTask", FIRST_TASK)}>
        Make the task
      </SlowButton>
    );
  if (task.status === "submitted")
    return (
      <Link href={`/review?task=${task.ref}`} className={buttonClass("primary")}>
        Review it
      </Link>
    );
  if (task.status === "ready")
    return (
      <>
        <p>Say this to your agent. This page shows when it starts.</p>
        <Copyable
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
        : isDone(task.status)
          ? " is approved. On any task, “Hand to an agent” does the same."
          : ` is ${STATUS[task.status][0].toLowerCase()}.`}
    </p>
  );
}
