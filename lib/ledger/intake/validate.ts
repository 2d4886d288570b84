import { actsAs } from "@/lib/domain/authority/actor";
import { SEE_GRANTS } from "@/lib/domain/authority/authorise";
import { maySee } from "@/lib/domain/authority/sight";
import { fail, must, refuse, refuseField } from "@/lib/domain/decision";
import type { Checked } from "@/lib/domain/routing/checked-plan";
import { entityOf } from "@/lib/domain/routing/entity";
import { domainOfChannel, type Item } from "@/lib/domain/routing/item";
import type { Entity } from "@/lib/domain/routing/knowledge";
import type { Plan } from "@/lib/domain/routing/plan";
import { findEntity } from "@/lib/domain/routing/planner/directory";
import { caseRef, chooseDomain, taskRef } from "@/lib/domain/work/card";
import { ENDED_LANES } from "@/lib/domain/work/case";
import { isTodo } from "@/lib/domain/work/policy";
import { type Task } from "@/lib/domain/work/task";
import { findCase, findTask } from "../cards/find";
import type { Reading } from "../context";
import { findTemplate } from "../tasks/templates";
import { findNote } from "../vault/find";
import { reversalsOf } from "./reversals";

// One validator for both planners. A plan has no way to ask for anything but to-dos, drafts, cases and notes.

export function checkPlan(ctx: Reading, item: Item, plan: Plan, entities: Entity[]): Checked {
  const { settings, actor } = ctx;
  const joined = plan.case?.id === undefined ? undefined : findCase(ctx, plan.case.id);
  if (plan.case && !joined && !plan.case.title)
    fail(
      refuseField("plan.case.title", "A new case needs a title.", 'Give one, or the "id" of a case to join.'),
    );
  if (joined && ENDED_LANES.includes(joined.lane) && plan.tasks.length > 0)
    fail(
      refuseField(
        "plan.case.id",
        `${caseRef(joined)} is ${joined.lane}, and takes no new tasks.`,
        "Open a new case for them.",
      ),
    );
  const domain = must(
    chooseDomain(settings.domains, plan.domain ?? joined?.domain ?? domainOfChannel(settings, item.channel)),
  );

  const people = plan.entities.map((wanted) => {
    const known = wanted.path
      ? (entities.find(({ path }) => path === wanted.path) ??
        entityOf(wanted.path, findNote(ctx, wanted.path).properties))
      : findEntity(entities, wanted);
    return { ...wanted, known };
  });
  const todos = (listed: Plan["complete"]) =>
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

  const [reversal] = reversalsOf(ctx, item, checked);
  if (reversal)
    fail(
      refuse(
        "forbidden",
        `That would reverse what a person did by hand: ${reversal.what}.`,
        `Leave "${reversal.field}" out of the plan.`,
      ),
    );
  if (actsAs(actor) === "grantee") {
    const cards = [
      joined ?? { domain, sensitivity: "normal" as const },
      ...[...checked.complete, ...checked.release].map(({ task }) => task),
    ];
    const chain = actor.chains.find(([{ id }]) => id === actor.grant?.id) ?? [];
    if (
      ![...cards, { ...cards[0], domain, sensitivity: "normal" as const }].every((card) =>
        maySee({ sight: [chain] }, card),
      )
    )
      fail(refuse("forbidden", "The plan goes beyond your grant.", SEE_GRANTS));
  }
  return checked;
}

function findTodo(ctx: Reading, id: string): Task {
  const task = findTask(ctx, id);
  return isTodo(task)
    ? task
    : fail(
        refuse(
          "forbidden",
          `${taskRef(task)} is not a to-do, so intake cannot move it.`,
          "Leave it out of the plan.",
        ),
      );
}
