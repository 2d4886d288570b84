import type { z } from "zod";
import type { taskInput } from "@/lib/contracts/inputs";
import { must } from "@/lib/domain/decision";
import { keysOf, pick } from "@/lib/domain/values";
import { BLANK_CARD } from "@/lib/domain/work/card";
import { chooseContext, decidePlacement, somedayAfter } from "@/lib/domain/work/edit-task";
import { decideDates, startAfterMove } from "@/lib/domain/work/occurrence";
import { type Policy, POLICY_FIELDS } from "@/lib/domain/work/policy";
import type { Task } from "@/lib/domain/work/task";
import { policyFrom } from "@/lib/domain/work/templates";
import { findParticipant } from "../access/directory";
import { findCase } from "../cards/find";
import type { Reading } from "../context";
import { caseRows } from "../tables";
import { linksFromSummary } from "../vault/cards-of-note";
import { findTemplate } from "./templates";

export type TaskRequest = z.output<typeof taskInput>;

const PLAIN_FIELDS = [
  ...keysOf(BLANK_CARD),
  "title",
  "notBefore",
  "dueKind",
  "plannedOn",
  "leadDays",
  "estimateMinutes",
  "owedTo",
] as const;

/** The fields that a request sets, with names turned into ids and what the case decides filled in. */
export function requestedFields(ctx: Reading, request: TaskRequest, present?: Task) {
  // A task stays in its case even if the actor sees only the task.
  const kept =
    request.caseId === undefined && present?.caseId ? caseRows.get(ctx.db, present.caseId) : undefined;
  const parent = request.caseId ? findCase(ctx, request.caseId) : kept;
  const dates = must(decideDates(present, pick(request, ["dueOn", "repeat"]), ctx.today));
  return {
    ...(present && startAfterMove(present, dates.dueOn, ctx.settings.timeZone)),
    ...pick(request, PLAIN_FIELDS),
    ...dates,
    ...somedayAfter(present, { ...request, ...dates }),
    ...(request.context !== undefined && {
      context:
        request.context && must(chooseContext(ctx.settings.contexts, request.context, present?.context)),
    }),
    ...linksFromSummary(ctx, request, present),
    ...must(decidePlacement(present, request, { parent, domains: ctx.settings.domains, actor: ctx.actor })),
    ...(request.assignee !== undefined && {
      assignee: request.assignee && findParticipant(ctx, request.assignee).id,
    }),
    caseId: parent?.id ?? null,
  };
}

export function requestedPolicy(ctx: Reading, request: TaskRequest, nextAction: string): Partial<Policy> {
  const filled =
    request.template === undefined
      ? {}
      : policyFrom(findTemplate(ctx, request.template), nextAction, ctx.settings.ownEffects);
  return { ...filled, ...pick(request, POLICY_FIELDS) };
}
