import { and, desc, eq, sql } from "drizzle-orm";
import { prepared } from "@/db/rows";
import { events, participants } from "@/db/schema";
import { actsAs } from "@/lib/domain/authority/actor";
import { SEE_GRANTS } from "@/lib/domain/authority/authorise";
import { maySee } from "@/lib/domain/authority/sight";
import { fail, must, refuse, refuseField } from "@/lib/domain/decision";
import { entityOf } from "@/lib/domain/routing/entity";
import type { Item } from "@/lib/domain/routing/item";
import type { Entity } from "@/lib/domain/routing/knowledge";
import type { Plan, PlannedEntity } from "@/lib/domain/routing/plan";
import { findEntity } from "@/lib/domain/routing/planner/directory";
import { keysOf } from "@/lib/domain/values";
import { type Card, caseRef, chooseDomain, taskRef } from "@/lib/domain/work/card";
import { type Case, ENDED_LANES } from "@/lib/domain/work/case";
import { isTodo } from "@/lib/domain/work/policy";
import { isOpen, type Task } from "@/lib/domain/work/task";
import { findCase, findTask } from "../cards/find";
import type { Reading } from "../context";
import { findTemplate } from "../tasks/templates";
import { findNote } from "../vault/find";
import { caseOfThread } from "./knowledge";

// One validator for both planners. A plan has no way to ask for anything but to-dos, drafts, cases and notes.

/** A plan with its names looked up, as its maker can see them. */
export interface Checked {
  plan: Plan;
  joined: Case | undefined;
  domain: string;
  people: (PlannedEntity & { known: Entity | undefined })[];
  complete: { task: Task; reason?: string | undefined }[];
  release: Checked["complete"];
}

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
  const byChannel = settings.domains.find((domain) => domain === settings.channelDomains[item.channel]);
  const domain = must(chooseDomain(settings.domains, plan.domain ?? joined?.domain ?? byChannel));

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

  const [reversal] = reversalsIn(ctx, item, checked);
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

/** The built-in planner has nobody to be refused to, so it gives way instead. */
export function withoutReversals(ctx: Reading, item: Item, plan: Plan, entities: Entity[]): Plan {
  const joined = plan.case?.id === undefined ? undefined : findCase(ctx, plan.case.id);
  const people = plan.entities.map((wanted) => ({
    ...wanted,
    known: entities.find(({ path }) => path === wanted.path),
  }));
  const release = plan.release.map(({ id }) => ({ task: findTask(ctx, id) }));
  return reversalsIn(ctx, item, { plan, joined, people, complete: [], release }).reduce<Plan>(
    (kept, { field, what, id }) => {
      const without = {
        domain: { domain: joined?.domain },
        priority: { priority: undefined },
        lane: { case: { ...kept.case, lane: undefined } },
        release: { release: kept.release.filter((todo) => todo.id !== id) },
        complete: {},
      }[field];
      return {
        ...kept,
        ...without,
        reasons: [...kept.reasons, `Left alone, since it was set by hand: ${what}`],
      };
    },
    plan,
  );
}

interface Reversal {
  field: "domain" | "priority" | "lane" | "release" | "complete";
  id: string;
  what: string;
}

function reversalsIn(
  ctx: Reading,
  item: Item,
  { plan, joined, people, complete, release }: Omit<Checked, "domain">,
): Reversal[] {
  const { lane } = plan.case ?? {};
  // A wait that somebody set is meant to end when the answer comes.
  const isAnswer = item.from !== undefined || people.length > 0;
  const answers = (card: Card) =>
    people.some(({ known }) => card.noteRefs.some(({ path }) => path === known?.path));
  const isReleased =
    joined?.lane === "waiting" &&
    (lane === "doing" || lane === "todo") &&
    (answers(joined) ||
      release.some(({ task }) => task.caseId === joined.id) ||
      caseOfThread(ctx, item)?.id === joined.id);
  const wanted = { domain: plan.domain, priority: plan.priority, lane: isReleased ? undefined : lane };

  const onCase = keysOf(wanted).flatMap((field): Reversal[] =>
    joined && wanted[field] && wanted[field] !== joined[field] && wasSetByHand(ctx, joined, field)
      ? [{ field, id: joined.id, what: `the ${field} of ${caseRef(joined)}` }]
      : [],
  );
  const reopened = complete.filter(
    ({ task }) => isOpen(task.status) && wasSetByHand(ctx, task, "completedOn"),
  );
  const parked = isAnswer ? [] : release.filter(({ task }) => wasSetByHand(ctx, task, "status"));
  return [
    ...onCase,
    ...reopened.map(({ task }): Reversal => ({
      field: "complete",
      id: task.id,
      what: `the reopening of ${taskRef(task)}`,
    })),
    ...parked.map(({ task }): Reversal => ({
      field: "release",
      id: task.id,
      what: `the wait on ${taskRef(task)}`,
    })),
  ];
}

const lastChangeTo = prepared((db) =>
  db
    .select({ kind: participants.kind })
    .from(events)
    .innerJoin(participants, eq(participants.id, events.actorId))
    .where(
      and(
        eq(events.stream, sql.placeholder("id")),
        sql`json_type(${events.payload}, ${sql.placeholder("path")}) is not null`,
      ),
    )
    .orderBy(desc(events.sequence))
    .prepare(),
);

export function wasSetByHand({ db }: Reading, card: Card, field: string): boolean {
  return lastChangeTo(db).get({ id: card.id, path: `$.before.${field}` })?.kind === "person";
}
