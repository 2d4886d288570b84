import { type Actor, effectiveRole } from "../auth/actor";
import { checkRiskLimit, checkSensitivityChange } from "../grants/authorise";
import { isWithinRiskLimit } from "../grants/grant";
import { SENSITIVITIES } from "../grants/sensitivity";
import { accept, type Decision, refuse, refuseField } from "../decision";
import { maxOnScale } from "../values";
import { chooseDomain, formatTaskRef } from "./card";
import type { Case } from "./case";
import { isTodo } from "./policy";
import type { Task, TaskFields, TaskPatch } from "./task";

/** Checks that the actor's role allows editing this task. Changes to the policy are checked further elsewhere. */
export function checkMayEditTask(task: Task, actor: Actor, policyOnly: boolean): Decision {
  if (mayEditTask(task, actor)) return accept();
  if (effectiveRole(actor) === "grantee") return checkRiskLimit(actor, task.effectiveRisk);
  if (actor.role === "operator" && policyOnly && task.status === "ready") return accept();
  const editable = actor.role === "operator" ? "to-dos and drafts" : "your own drafts";
  return refuse(
    "forbidden",
    `You can edit only ${editable}, and ${formatTaskRef(task)} is not one.`,
    "Ask for the change in a comment.",
  );
}

export function mayEditTask(task: Task, actor: Actor): boolean {
  if (effectiveRole(actor) === "grantee") return isWithinRiskLimit(actor, task.effectiveRisk);
  if (actor.role === "operator") return isTodo(task) || task.status === "draft";
  if (actor.role === "worker") return task.status === "draft" && task.createdBy === actor.id;
  return actor.role === "owner";
}

type DomainAndSensitivity = Pick<TaskFields, "domain" | "sensitivity">;

/** Decides a task's domain and sensitivity. A task has its case's domain, and at least its case's sensitivity. */
export function decideDomainAndSensitivity(
  present: DomainAndSensitivity | undefined,
  asked: Partial<DomainAndSensitivity>,
  { parent, domains, actor }: { parent: Case | undefined; domains: string[]; actor: Actor },
): Decision<DomainAndSensitivity> {
  if (parent && asked.domain !== undefined && asked.domain !== parent.domain) {
    return refuseField(
      "domain",
      `It shares its case's domain, "${parent.domain}".`,
      "Leave it out, or change the case.",
    );
  }
  const domain = chooseDomain(domains, parent?.domain ?? asked.domain ?? present?.domain);
  if (!domain.ok) return domain;

  const before = present?.sensitivity ?? "normal";
  const sensitivity = maxOnScale(SENSITIVITIES, asked.sensitivity ?? before, parent?.sensitivity ?? "normal");
  const allowed = checkSensitivityChange(actor, before, sensitivity);
  return allowed.ok ? accept({ domain: domain.value, sensitivity }) : allowed;
}

/** Validates a context, such as @home. A task may keep one that the owner has since removed from Settings. */
export function chooseTaskContext(
  contexts: string[],
  asked: string,
  present: string | null | undefined,
): Decision<string> {
  const context =
    asked === present
      ? asked
      : contexts.find((name) => name.toLowerCase() === asked.replace(/^@/, "").toLowerCase());
  return context
    ? accept(context)
    : refuseField(
        "context",
        `There is no context "${asked}".`,
        `Use one of ${contexts.join(", ")}, or add it in Settings.`,
      );
}

/**
 * Returns the change to a task's `someday` flag after an edit. Giving the task a date takes it out of Someday, and a
 * task that leaves Someday is no longer set aside, and has the deadline that it had then.
 */
export function somedayPatchForEdit(
  present: Task | undefined,
  asked: Partial<Pick<Task, "someday" | "dueOn" | "plannedOn">>,
): TaskPatch {
  const someday = asked.someday ?? (present?.someday && (asked.dueOn ?? asked.plannedOn) ? false : undefined);
  if (someday !== false) return someday ? { someday } : {};
  const dueOn = asked.dueOn === undefined && !present?.dueOn && present?.aside?.dueOn;
  return { someday, aside: null, ...(dueOn && { dueOn }) };
}
