import { type Actor, actsAs } from "../authority/actor";
import { checkRisk, checkSensitivity } from "../authority/authorise";
import { reachesRisk } from "../authority/grant";
import { SENSITIVITIES } from "../authority/sensitivity";
import { accept, type Decision, refuse, refuseField } from "../decision";
import { greatest } from "../values";
import { chooseDomain, taskRef } from "./card";
import type { Case } from "./case";
import { isTodo } from "./policy";
import type { Task, TaskFields, TaskPatch } from "./task";

/** Whether the actor's role reaches this task. How a policy may change is a further question. */
export function checkMayEdit(task: Task, actor: Actor, policyOnly: boolean): Decision {
  if (mayEdit(task, actor)) return accept();
  if (actsAs(actor) === "grantee") return checkRisk(actor, task.effectiveRisk);
  if (actor.role === "operator" && policyOnly && task.status === "ready") return accept();
  const reach = actor.role === "operator" ? "to-dos and drafts" : "your own drafts";
  return refuse(
    "forbidden",
    `You can edit only ${reach}, and ${taskRef(task)} is not one.`,
    "Ask for the change in a comment.",
  );
}

export function mayEdit(task: Task, actor: Actor): boolean {
  if (actsAs(actor) === "grantee") return reachesRisk(actor, task.effectiveRisk);
  if (actor.role === "operator") return isTodo(task) || task.status === "draft";
  if (actor.role === "worker") return task.status === "draft" && task.createdBy === actor.id;
  return actor.role === "owner";
}

type Placement = Pick<TaskFields, "domain" | "sensitivity">;

/** A task's domain is its case's, and its sensitivity is at least its case's. */
export function decidePlacement(
  present: Placement | undefined,
  asked: Partial<Placement>,
  { parent, domains, actor }: { parent: Case | undefined; domains: string[]; actor: Actor },
): Decision<Placement> {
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
  const sensitivity = greatest(SENSITIVITIES, asked.sensitivity ?? before, parent?.sensitivity ?? "normal");
  const allowed = checkSensitivity(actor, before, sensitivity);
  return allowed.ok ? accept({ domain: domain.value, sensitivity }) : allowed;
}

/** A task keeps a context that has since left the owner's list. */
export function chooseContext(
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

/** Giving it a day takes it out of someday, and that ends its being put aside. */
export function somedayAfter(
  present: Task | undefined,
  asked: Partial<Pick<Task, "someday" | "dueOn" | "plannedOn">>,
): TaskPatch {
  const someday = asked.someday ?? (present?.someday && (asked.dueOn ?? asked.plannedOn) ? false : undefined);
  return someday === undefined ? {} : { someday, ...(!someday && { aside: null }) };
}
