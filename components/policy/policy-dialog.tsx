import { useState } from "react";
import { LIMITS } from "@/lib/contracts/limits";
import type { TaskView } from "@/lib/contracts/views/cards";
import { pick, same } from "@/lib/domain/values";
import { isTodo, type Policy, POLICY_FIELDS } from "@/lib/domain/work/policy";
import { readyGaps } from "@/lib/domain/work/ready-gate";
import { policyFrom } from "@/lib/domain/work/templates";
import { useAct } from "../data/act";
import { useDesk } from "../data/desk";
import { useRead } from "../data/queries";
import { useBaseVersion } from "../card/use-edit";
import { Callout } from "../ui/badge";
import { Dialog } from "../ui/dialog";
import { Toggle } from "../ui/fields";
import { Actions, Form, Submit, type Typed } from "../ui/form";
import { Pending } from "../ui/page";
import { inWords } from "../words/labels";
import { PolicyFields, tidied } from "./policy-fields";

interface Props {
  taskRef: string;
  /** The task is to become ready, and not only to have its policy changed. */
  handing: boolean;
  onClose: () => void;
}

export function PolicyDialog({ taskRef, handing, onClose }: Props) {
  const { data: task, error } = useRead("getTask", { id: taskRef });
  return (
    <Dialog
      wide
      title={handing ? "Hand to an agent" : "Edit the policy"}
      about={task && `${task.ref} ${task.title}`}
      onClose={onClose}
    >
      {task ? <PolicyForm task={task} handing={handing} onDone={onClose} /> : <Pending error={error} />}
    </Dialog>
  );
}

function PolicyForm({ task, handing, onDone }: { task: TaskView; handing: boolean; onDone: () => void }) {
  const act = useAct();
  const { ownEffects } = useDesk().settings;
  const templates = useRead("listTemplates", { limit: LIMITS.page }).data?.items ?? [];
  const stored = pick(task, POLICY_FIELDS);
  const withVersion = useBaseVersion(task, stored);
  const [edited, setEdited] = useState<Policy>(() =>
    isTodo(task)
      ? {
          ...stored,
          nextAction: task.nextAction || task.title,
          executionMode: "agent_prepare",
          reviewGate: null,
        }
      : stored,
  );
  const policy = tidied(edited);
  const gaps = readyGaps(policy, ownEffects);

  const save = async (typed: Typed) => {
    const ready = handing && typed.text("then") !== "draft";
    const saved = await withVersion((expectedVersion) =>
      act(
        "updateTask",
        { id: task.id, expectedVersion, ...policy },
        { quiet: true, done: ready ? undefined : "Policy saved" },
      ),
    );
    if (!saved.ok || !ready || saved.value.status === "ready") return saved;
    return act(
      "moveTask",
      { id: task.id, to: "ready" },
      { quiet: true, done: `${task.ref} is ready to be claimed` },
    );
  };

  return (
    <Form submit={save} onDone={onDone}>
      <fieldset>
        <legend className="mb-1 font-medium">Start from a template</legend>
        <div className="flex flex-wrap gap-1.5">
          {templates.map((template) => {
            const filled = policyFrom(template, edited.nextAction || task.title, ownEffects);
            return (
              <Toggle key={template.name} pressed={same(filled, edited)} onClick={() => setEdited(filled)}>
                {inWords(template.name)}
              </Toggle>
            );
          })}
        </div>
      </fieldset>
      <PolicyFields policy={edited} onChange={setEdited} />

      <div role="status" className="space-y-2 empty:hidden">
        {gaps.length > 0 && (
          <Callout>
            <p className="font-medium">Before it can be claimed</p>
            <ul className="list-disc ps-5">
              {gaps.map(({ message }) => (
                <li key={message}>{message}</li>
              ))}
            </ul>
          </Callout>
        )}
        {task.claim && (
          <Callout>Saving a change revokes the claim that {task.claim.holder.name} holds.</Callout>
        )}
        {task.status === "submitted" && (
          <Callout>
            Saving a change sends the task back: its submission can then no longer be approved.
          </Callout>
        )}
      </div>

      <Actions>
        <Submit className="order-last" disabled={handing && gaps.length > 0}>
          {handing ? "Make it ready" : "Save"}
        </Submit>
        {handing && (isTodo(task) || task.status === "draft") && (
          <Submit look="plain" name="then" value="draft">
            Save as a draft
          </Submit>
        )}
      </Actions>
    </Form>
  );
}
