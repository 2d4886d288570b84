import { LIMITS } from "@/lib/contracts/limits";
import { type CaseRow, caseRow, type CaseView, caseView } from "@/lib/contracts/views/cards";
import { caseRef } from "@/lib/domain/work/card";
import type { Case } from "@/lib/domain/work/case";
import { DONE_STATUSES, OPEN_STATUSES } from "@/lib/domain/work/task";
import { cardDetail } from "../cards/detail";
import type { Reading } from "../context";
import { messagesOf, viewMessageRow } from "../intake/messages";
import { pageOfTasks } from "../tasks/list-tasks";
import { project } from "../views";
import { focusOf } from "../visibility";
import { listsOf } from "./lists";
import { droppedTasksOf, tallyTasks } from "./tasks-of-case";

export function viewCaseRow(ctx: Reading, card: Case): CaseRow {
  const tally = tallyTasks(ctx, card.id, focusOf(ctx.actor));
  const tasksDone = tally(DONE_STATUSES);
  return project(caseRow, {
    ...card,
    ref: caseRef(card),
    taskCount: tally(OPEN_STATUSES) + tasksDone,
    tasksDone,
  });
}

export function viewCase(ctx: Reading, card: Case): CaseView {
  const tasks = pageOfTasks(ctx, { order: "created", limit: LIMITS.page }, { caseId: card.id }).items;
  return project(caseView, {
    ...card,
    ...viewCaseRow(ctx, card),
    ...cardDetail(ctx, card),
    tasks,
    droppedTasks: droppedTasksOf(ctx, card),
    lists: listsOf(ctx, card.id),
    messages: messagesOf(ctx, card.id, LIMITS.page).reverse().map(viewMessageRow),
  });
}
