import { rules } from "@/db/schema";
import type { RuleView } from "@/lib/contracts/views/intake";
import { throwRefusal, unwrapOrThrow, throwNotFound, refuse, refuseField } from "@/lib/domain/decision";
import { INTAKE_STREAM } from "@/lib/domain/history/event";
import { type IntakeRule, INTAKE_RULE_STATES, formatIntakeRule } from "@/lib/domain/intake/rule";
import { keysOf, isDeepEqual } from "@/lib/domain/values";
import { chooseDomain } from "@/lib/domain/work/card";
import { findCase, findVisibleCardName } from "../cards/find";
import type { CommandHandler, QueryHandler, ReadContext, WriteContext } from "../context";
import { recordEvent } from "../history/record";
import { newId } from "../ids";
import { paginateArray } from "../paging";
import { requirePasskey } from "../passkeys/require";
import { ruleRows } from "../tables";
import { findNote } from "../vault/find";

type RuleRow = typeof rules.$inferSelect;

export function describeIntakeRule(ctx: ReadContext, rule: Omit<IntakeRule, "id">): string {
  const card = rule.then.caseId === undefined ? undefined : findVisibleCardName(ctx, rule.then.caseId);
  return formatIntakeRule(rule, card && `${card.ref} ${card.title}`);
}

function viewRule(ctx: ReadContext, rule: RuleRow): RuleView {
  return { ...rule, wording: describeIntakeRule(ctx, rule) };
}

export function listIntakeRulesByState(ctx: ReadContext, state: RuleRow["state"]): RuleView[] {
  return ruleRows.allBy(ctx.db, "state", state).map((rule) => viewRule(ctx, rule));
}

export const listRules: QueryHandler<"listRules"> = (ctx, paging) =>
  paginateArray(
    [...listIntakeRulesByState(ctx, "proposed"), ...listIntakeRulesByState(ctx, "active")],
    paging,
  );

/**
 * Stores a proposed rule, which has no effect until it is confirmed. It records no event, so that the edit that
 * prompted the rule can still be undone.
 */
export function proposeIntakeRule(tx: WriteContext, { when, then }: Omit<IntakeRule, "id">): void {
  const known = INTAKE_RULE_STATES.flatMap((state) => ruleRows.allBy(tx.db, "state", state));
  if (
    known.some(
      (rule) =>
        isDeepEqual(rule.when, when) && keysOf(then).every((field) => rule.then[field] === then[field]),
    )
  )
    return;
  ruleRows.insert(tx.db, { id: newId("rule", tx.now), state: "proposed", when, then, createdAt: tx.now });
}

export const addRule: CommandHandler<"addRule"> = {
  run(tx, asked) {
    const rule = {
      id: newId("rule", tx.now),
      state: "active" as const,
      ...checkRule(tx, asked),
      createdAt: tx.now,
    };
    ruleRows.insert(tx.db, rule);
    return recordRuleSaved(tx, undefined, rule);
  },
};

export const updateRule: CommandHandler<"updateRule"> = {
  run(tx, { id, ...asked }) {
    const rule = findRule(tx, id);
    const patch = checkRule(tx, { ...rule, ...asked });
    ruleRows.update(tx.db, id, patch);
    return recordRuleSaved(tx, rule, { ...rule, ...patch });
  },
};

export const confirmRule: CommandHandler<"confirmRule"> = {
  run(tx, { id, wording }) {
    const rule = findRule(tx, id);
    if (wording !== describeIntakeRule(tx, rule))
      throwRefusal(
        refuse("version_conflict", "That is not how the rule reads now.", "Read it again, then confirm it."),
      );
    ruleRows.update(tx.db, id, { state: "active" });
    return recordRuleSaved(tx, rule, { ...rule, state: "active" });
  },
};

export const removeRule: CommandHandler<"removeRule"> = {
  run(tx, { id }) {
    const rule = findRule(tx, id);
    if (rule.state === "active" && rule.then.sensitivity) requirePasskey(tx);
    ruleRows.update(tx.db, id, { state: "declined" });
    recordEvent(tx, INTAKE_STREAM, "rule.removed", {
      data: { ruleId: id, text: describeIntakeRule(tx, rule) },
    });
    return viewRule(tx, { ...rule, state: "declined" });
  },
};

function recordRuleSaved(tx: WriteContext, before: RuleRow | undefined, rule: RuleRow): RuleView {
  // A rule that sets sensitivity decides what agents can see, so changing it needs a passkey.
  if (before?.then.sensitivity ?? rule.then.sensitivity) requirePasskey(tx);
  const view = viewRule(tx, rule);
  recordEvent(tx, INTAKE_STREAM, rule.state === "proposed" ? "rule.proposed" : "rule.saved", {
    data: { ruleId: rule.id, text: view.wording },
  });
  return view;
}

function findRule({ db }: ReadContext, id: string): RuleRow {
  const rule = ruleRows.findBy(db, "id", id);
  return rule && rule.state !== "declined" ? rule : throwNotFound("rule", id);
}

function checkRule(ctx: ReadContext, { when, then }: Omit<IntakeRule, "id">): Omit<IntakeRule, "id"> {
  if (keysOf(when).length === 0) throwRefusal(refuseField("when", "Say which items the rule is for."));
  if (keysOf(then).length === 0) throwRefusal(refuseField("then", "Say what the rule does."));
  if (then.person && !(when.sender ?? when.words))
    throwRefusal(refuseField("when", "Say which sender or which words mean that person."));
  if (then.domain) unwrapOrThrow(chooseDomain(ctx.settings.domains, then.domain));
  for (const path of [when.person, then.person]) if (path) findNote(ctx, path);
  return { when, then: { ...then, ...(then.caseId && { caseId: findCase(ctx, then.caseId).id }) } };
}
