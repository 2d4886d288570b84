import { and, desc, inArray, sql } from "drizzle-orm";
import { ROWID, selectAll } from "@/db/queries";
import { WHERE_FINDING_NEEDS_OWNER, findings } from "@/db/schema";
import { throwNotFound } from "@/lib/domain/decision";
import {
  isSecurityAlertRule,
  OPEN_FINDING_STATES,
  WORK_FINDING_RULES,
} from "@/lib/domain/guardrails/finding";
import { GUARDRAILS_STREAM } from "@/lib/domain/history/event";
import type { CommandHandler, QueryHandler, ReadContext } from "../context";
import { recordEvent } from "../history/record";
import { viewPage } from "../paging";
import { findingRows } from "../tables";
import { visibilityFilterFor } from "../visibility";
import { isFindingVisible, wasCausedByOtherSession, viewFinding } from "./finding-view";
import { lastGuardrailRunAt } from "./store-run";

export const listFindings: QueryHandler<"listFindings"> = (
  ctx,
  { state = OPEN_FINDING_STATES, domain, ...paging },
) => {
  const { id, rule, cardIds, causedBy } = findings;
  const focus = visibilityFilterFor(ctx.actor, domain);
  const all = ctx.db
    .select({ id, cardIds, causedBy })
    .from(findings)
    .where(
      and(
        inArray(findings.state, [...state]),
        ctx.actor.role === "owner" ? undefined : inArray(rule, WORK_FINDING_RULES),
      ),
    )
    .orderBy(desc(sql`${WHERE_FINDING_NEEDS_OWNER}`), desc(findings.createdAt), ROWID)
    .all();
  const shown = all.filter(
    (row) => wasCausedByOtherSession(ctx, row) && isFindingVisible(ctx.db, row, focus),
  );
  return {
    ...viewPage(shown, paging, (row) => viewFinding(ctx, findingRows.get(ctx.db, row.id))),
    checkedAt: lastGuardrailRunAt(ctx.db),
  };
};

export const acknowledgeFindings: CommandHandler<"acknowledgeFindings"> = {
  run(tx, { ids }) {
    const open = findOpenFindings(tx, ids).filter(({ acknowledgedAt }) => !acknowledgedAt);
    for (const { id, rule, state, subject } of open) {
      // A security alert has no underlying problem that could be resolved, so acknowledging it archives it.
      const next = isSecurityAlertRule(rule) ? "archived" : state === "stale" ? state : "acknowledged";
      findingRows.update(tx.db, id, { state: next, acknowledgedAt: tx.now });
      recordEvent(tx, isSecurityAlertRule(rule) ? subject : GUARDRAILS_STREAM, "finding.acknowledged", {
        data: { findingId: id, rule },
      });
    }
    return { acknowledged: open.length };
  },
};

export const archiveFindings: CommandHandler<"archiveFindings"> = {
  run(tx, { ids }) {
    const open = findOpenFindings(tx, ids);
    for (const { id, rule } of open) {
      findingRows.update(tx.db, id, { state: "archived" });
      recordEvent(tx, GUARDRAILS_STREAM, "finding.archived", { data: { findingId: id, rule } });
    }
    return { archived: open.length };
  },
};

export const runGuard: CommandHandler<"runGuard", void> = {
  inspect: ({ host }, { job }) => host.jobs.runGuardrails(job),
  run(tx) {
    const open = selectAll(tx.db, findings, inArray(findings.state, OPEN_FINDING_STATES));
    return { open: open.filter((row) => wasCausedByOtherSession(tx, row)).length };
  },
};

/** Returns the open findings among the ids. Throws "not found" for an unknown id. */
function findOpenFindings({ db }: ReadContext, ids: string[]) {
  return ids
    .map((id) => findingRows.find(db, id) ?? throwNotFound("finding", id))
    .filter(({ state }) => OPEN_FINDING_STATES.includes(state));
}
