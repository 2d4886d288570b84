import { and, asc, desc, inArray, sql } from "drizzle-orm";
import { ROWID } from "@/db/rows";
import { CALLING, findings } from "@/db/schema";
import { notFound } from "@/lib/domain/decision";
import { isNewcomer, OPEN_FINDING_STATES, WORK_RULES } from "@/lib/domain/guardrails/finding";
import { OVERSIGHT_STREAM } from "@/lib/domain/history/event";
import type { Command, Query, Reading } from "../context";
import { record } from "../history/record";
import { pageOfAll } from "../paging";
import { findingRows } from "../tables";
import { focusOf } from "../visibility";
import { isInFocus, isNewsTo, viewFinding } from "./finding-view";
import type { Finding } from "./findings";
import { lastGuardedAt } from "./take-run";

export const listFindings: Query<"listFindings"> = (
  ctx,
  { state = OPEN_FINDING_STATES, domain, ...paging },
) => {
  const { id, rule, cardIds, causedBy } = findings;
  const focus = focusOf(ctx.actor, domain);
  const all = ctx.db
    .select({ id, cardIds, causedBy })
    .from(findings)
    .where(
      and(
        inArray(findings.state, [...state]),
        ctx.actor.role === "owner" ? undefined : inArray(rule, WORK_RULES),
      ),
    )
    .orderBy(desc(sql`${CALLING}`), desc(findings.createdAt), asc(ROWID))
    .all();
  const page = pageOfAll(
    all.filter((row) => isNewsTo(ctx, row) && isInFocus(ctx.db, row, focus)),
    paging,
  );
  return {
    ...page,
    items: page.items.map((row) => viewFinding(ctx, findingRows.get(ctx.db, row.id))),
    checkedAt: lastGuardedAt(ctx.db),
  };
};

export const acknowledgeFindings: Command<"acknowledgeFindings"> = {
  run(tx, { ids }) {
    const open = named(tx, ids).filter(({ acknowledgedAt }) => !acknowledgedAt);
    for (const { id, rule, state, subject } of open) {
      // News has no cause that could go, so hearing it is the end of it.
      const next = isNewcomer(rule) ? "archived" : state === "stale" ? state : "acknowledged";
      findingRows.update(tx.db, id, { state: next, acknowledgedAt: tx.now });
      record(tx, isNewcomer(rule) ? subject : OVERSIGHT_STREAM, "finding.acknowledged", {
        data: { findingId: id, rule },
      });
    }
    return { acknowledged: open.length };
  },
};

export const archiveFindings: Command<"archiveFindings"> = {
  run(tx, { ids }) {
    const open = named(tx, ids);
    for (const { id, rule } of open) {
      findingRows.update(tx.db, id, { state: "archived" });
      record(tx, OVERSIGHT_STREAM, "finding.archived", { data: { findingId: id, rule } });
    }
    return { archived: open.length };
  },
};

export const runGuard: Command<"runGuard"> = {
  inspect: ({ host }, { job }) => host.jobs.guard(job).then(() => undefined),
  run: (tx) => ({
    open: tx.db
      .select({ causedBy: findings.causedBy })
      .from(findings)
      .where(inArray(findings.state, [...OPEN_FINDING_STATES]))
      .all()
      .filter((row) => isNewsTo(tx, row)).length,
  }),
};

/** Those of them that are still open. */
function named({ db }: Reading, ids: string[]): Finding[] {
  return ids
    .map((id) => findingRows.findBy(db, "id", id) ?? notFound("finding", id))
    .filter(({ state }) => OPEN_FINDING_STATES.includes(state));
}
