import { Pencil } from "lucide-react";
import type { TaskView } from "@/lib/contracts/views/cards";
import { isTodo } from "@/lib/domain/work/policy";
import { isDoneStatus } from "@/lib/domain/work/task";
import { useCardMoves } from "../moves/context";
import { PolicySummary } from "../policy/policy-summary";
import { EffectRequestsSection } from "../review/effects";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { PageSection } from "../ui/page";
import { IMPORTED_BADGE, TASK_STATUS_BADGES, UNVERIFIED_BADGE } from "../labels/labels";
import { CardLayout } from "./card-layout";
import { CardLink } from "./card-link";
import { TaskDependencies } from "./dependencies";
import { PacketSection } from "./packet";
import { CardProperties } from "./properties";
import { TaskRunsSection } from "./runs";
import { TaskActions } from "./task-actions";
import { TaskNotices } from "./task-notices";
import { TaskStatusPanel } from "./task-status-panel";
import { useCardEditor } from "./use-card-editor";

export function TaskDetail({ task }: { task: TaskView }) {
  const editing = useCardEditor(task);
  const { editPolicy } = useCardMoves();
  const editable = editing.allowed && !isDoneStatus(task.status);
  return (
    <CardLayout
      editing={editing}
      crumb={
        <>
          <Badge of={task.disputed ? ["Disputed", "warn"] : TASK_STATUS_BADGES[task.status]} />
          {task.unverified && <Badge of={UNVERIFIED_BADGE} />}
          {task.imported && <Badge of={IMPORTED_BADGE} />}
          {task.case && (
            <span>
              in{" "}
              <CardLink
                card={task.case}
                className="underline decoration-edge underline-offset-2 hover:text-ink"
              />
            </span>
          )}
        </>
      }
      actions={<TaskActions task={task} />}
      properties={<CardProperties editing={editing} task={task} />}
    >
      <TaskNotices task={task} />
      <TaskStatusPanel task={task} editing={editing} />
      <EffectRequestsSection task={task} />
      {!isTodo(task) && (
        <PageSection
          title="Policy"
          action={
            editable && (
              <Button look="quiet" icon={Pencil} onClick={() => editPolicy(task)}>
                Edit the policy
              </Button>
            )
          }
        >
          <PolicySummary task={task} />
        </PageSection>
      )}
      {task.executionMode !== "human_only" && !isDoneStatus(task.status) && <PacketSection task={task} />}
      <TaskRunsSection task={task} />
      <TaskDependencies task={task} editing={editing} />
    </CardLayout>
  );
}
