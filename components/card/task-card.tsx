import { Pencil } from "lucide-react";
import type { TaskView } from "@/lib/contracts/views/cards";
import { isTodo } from "@/lib/domain/work/policy";
import { isDone } from "@/lib/domain/work/task";
import { useMoves } from "../moves/context";
import { PolicySummary } from "../policy/policy-summary";
import { Effects } from "../review/effects";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { Section } from "../ui/page";
import { IMPORTED, STATUS, UNVERIFIED } from "../words/labels";
import { CardLayout } from "./card-layout";
import { CardLink } from "./card-link";
import { Dependencies } from "./dependencies";
import { PacketSection } from "./packet";
import { CardProperties } from "./properties";
import { Runs } from "./runs";
import { TaskActions } from "./task-actions";
import { TaskNotices } from "./task-notices";
import { TaskState } from "./task-state";
import { useEdit } from "./use-edit";

export function TaskCard({ task }: { task: TaskView }) {
  const editing = useEdit(task);
  const { editPolicy } = useMoves();
  const editable = editing.allowed && !isDone(task.status);
  return (
    <CardLayout
      editing={editing}
      crumb={
        <>
          <Badge of={task.disputed ? ["Disputed", "warn"] : STATUS[task.status]} />
          {task.unverified && <Badge of={UNVERIFIED} />}
          {task.imported && <Badge of={IMPORTED} />}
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
      <TaskState task={task} editing={editing} />
      <Effects task={task} />
      {!isTodo(task) && (
        <Section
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
        </Section>
      )}
      {task.executionMode !== "human_only" && !isDone(task.status) && <PacketSection task={task} />}
      <Runs task={task} />
      <Dependencies task={task} editing={editing} />
    </CardLayout>
  );
}
