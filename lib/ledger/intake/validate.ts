import { effectiveRole } from "@/lib/domain/auth/actor";
import { SEE_GRANTS_HINT } from "@/lib/domain/grants/authorise";
import { maySeeCard } from "@/lib/domain/grants/visibility";
import { throwRefusal, unwrapOrThrow, refuse, refuseField } from "@/lib/domain/decision";
import type { ResolvedIntakePlan } from "@/lib/domain/intake/resolved-plan";
import { entityFromNote } from "@/lib/domain/intake/entity";
import { defaultDomainForChannel, type IntakeItem } from "@/lib/domain/intake/item";
import type { Entity } from "@/lib/domain/intake/planner-context";
import type { IntakePlan } from "@/lib/domain/intake/plan";
import { findUniqueEntity } from "@/lib/domain/intake/planner/entity-index";
import { formatCaseRef, chooseDomain, formatTaskRef } from "@/lib/domain/work/card";
import { ENDED_LANES } from "@/lib/domain/work/case";
import { isTodo } from "@/lib/domain/work/policy";
import { type Task } from "@/lib/domain/work/task";
import { findCase, findTask } from "../cards/find";
import type { ReadContext } from "../context";
import { findTemplate } from "../tasks/templates";
import { findNote } from "../vault/find";
import { listManualEditConflicts } from "./manual-edit-conflicts";

// Validates plans from both the built-in planner and callers. A plan can ask only for to-dos, drafts, cases and notes.

export function validateIntakePlan(
  ctx: ReadContext,
  item: IntakeItem,
  plan: IntakePlan,
  entities: Entity[],
): ResolvedIntakePlan {
  const { settings, actor } = ctx;
  const joined = plan.case?.id === undefined ? undefined : findCase(ctx, plan.case.id);
  if (plan.case && !joined && !plan.case.title)
    throwRefusal(
      refuseField("plan.case.title", "A new case needs a title.", 'Give one, or the "id" of a case to join.'),
    );
  if (joined && ENDED_LANES.includes(joined.lane) && plan.tasks.length > 0)
    throwRefusal(
      refuseField(
        "plan.case.id",
        `${formatCaseRef(joined)} is ${joined.lane}, and takes no new tasks.`,
        "Open a new case for them.",
      ),
    );
  const domain = unwrapOrThrow(
    chooseDomain(
      settings.domains,
      plan.domain ?? joined?.domain ?? defaultDomainForChannel(settings, item.channel),
    ),
  );

  const people = plan.entities.map((wanted) => {
    const known = wanted.path
      ? (entities.find(({ path }) => path === wanted.path) ??
        entityFromNote(wanted.path, findNote(ctx, wanted.path).properties))
      : findUniqueEntity(entities, wanted);
    return { ...wanted, known };
  });
  const todos = (listed: IntakePlan["complete"]) =>
    listed.map(({ id, reason }) => ({ task: findTodo(ctx, id), reason }));
  const checked = {
    plan,
    joined,
    domain,
    people,
    complete: todos(plan.complete),
    release: todos(plan.release),
  };
  for (const { template } of plan.tasks) if (template) findTemplate(ctx, template);

  const [reversal] = listManualEditConflicts(ctx, item, checked);
  if (reversal)
    throwRefusal(
      refuse(
        "forbidden",
        `That would reverse what a person did by hand: ${reversal.what}.`,
        `Leave "${reversal.field}" out of the plan.`,
      ),
    );
  if (effectiveRole(actor) === "grantee") {
    const cards = [
      joined ?? { domain, sensitivity: "normal" as const },
      ...[...checked.complete, ...checked.release].map(({ task }) => task),
    ];
    const chain = actor.chains.find(([{ id }]) => id === actor.grant?.id) ?? [];
    if (
      ![...cards, { ...cards[0], domain, sensitivity: "normal" as const }].every((card) =>
        maySeeCard({ visibility: [chain] }, card),
      )
    )
      throwRefusal(refuse("forbidden", "The plan goes beyond your grant.", SEE_GRANTS_HINT));
  }
  return checked;
}

function findTodo(ctx: ReadContext, id: string): Task {
  const task = findTask(ctx, id);
  return isTodo(task)
    ? task
    : throwRefusal(
        refuse(
          "forbidden",
          `${formatTaskRef(task)} is not a to-do, so intake cannot move it.`,
          "Leave it out of the plan.",
        ),
      );
}
