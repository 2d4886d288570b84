import { rules } from "@/db/schema";
import type { RuleView } from "@/lib/contracts/views/intake";
import { fail, must, notFound, refuse, refuseField } from "@/lib/domain/decision";
import { INTAKE_STREAM } from "@/lib/domain/history/event";
import { type Rule, RULE_STATES, wordingOf } from "@/lib/domain/routing/rule";
import { keysOf, same } from "@/lib/domain/values";
import { chooseDomain } from "@/lib/domain/work/card";
import { findCase, nameOfCard } from "../cards/find";
import type { Command, Query, Reading, Writing } from "../context";
import { record } from "../history/record";
import { newId } from "../ids";
import { pageOfAll } from "../paging";
import { requirePasskey } from "../passkeys/require";
import { ruleRows } from "../tables";
import { findNote } from "../vault/find";

type Stored = typeof rules.$inferSelect;

export function wordRule(ctx: Reading, rule: Omit<Rule, "id">): string {
  const card = rule.then.caseId === undefined ? undefined : nameOfCard(ctx, rule.then.caseId);
  return wordingOf(rule, card && `${card.ref} ${card.title}`);
}

function viewRule(ctx: Reading, rule: Stored): RuleView {
  return { ...rule, wording: wordRule(ctx, rule) };
}

export function rulesIn(ctx: Reading, state: Stored["state"]): RuleView[] {
  return ruleRows.allBy(ctx.db, "state", state).map((rule) => viewRule(ctx, rule));
}

export const listRules: Query<"listRules"> = (ctx, paging) =>
  pageOfAll([...rulesIn(ctx, "proposed"), ...rulesIn(ctx, "active")], paging);

/** It writes no event, so that the edit which prompted it can still be undone; it does nothing until it is confirmed. */
export function proposeRule(tx: Writing, { when, then }: Omit<Rule, "id">): void {
  const known = RULE_STATES.flatMap((state) => ruleRows.allBy(tx.db, "state", state));
  if (
    known.some(
      (rule) => same(rule.when, when) && keysOf(then).every((field) => rule.then[field] === then[field]),
    )
  )
    return;
  ruleRows.insert(tx.db, { id: newId("rule", tx.now), state: "proposed", when, then, createdAt: tx.now });
}

export const addRule: Command<"addRule"> = {
  run(tx, asked) {
    const rule = {
      id: newId("rule", tx.now),
      state: "active" as const,
      ...checkRule(tx, asked),
      createdAt: tx.now,
    };
    ruleRows.insert(tx.db, rule);
    return saved(tx, undefined, rule);
  },
};

export const updateRule: Command<"updateRule"> = {
  run(tx, { id, ...asked }) {
    const rule = findRule(tx, id);
    const patch = checkRule(tx, { ...rule, ...asked });
    ruleRows.update(tx.db, id, patch);
    return saved(tx, rule, { ...rule, ...patch });
  },
};

export const confirmRule: Command<"confirmRule"> = {
  run(tx, { id, wording }) {
    const rule = findRule(tx, id);
    if (wording !== wordRule(tx, rule))
      fail(
        refuse("version_conflict", "That is not how the rule reads now.", "Read it again, then confirm it."),
      );
    ruleRows.update(tx.db, id, { state: "active" });
    return saved(tx, rule, { ...rule, state: "active" });
  },
};

export const removeRule: Command<"removeRule"> = {
  run(tx, { id }) {
    const rule = findRule(tx, id);
    if (rule.state === "active" && rule.then.sensitivity) requirePasskey(tx);
    ruleRows.update(tx.db, id, { state: "declined" });
    record(tx, INTAKE_STREAM, "rule.removed", { data: { ruleId: id, text: wordRule(tx, rule) } });
    return viewRule(tx, { ...rule, state: "declined" });
  },
};

function saved(tx: Writing, before: Stored | undefined, rule: Stored): RuleView {
  // Such a rule decides what agents will see.
  if (before?.then.sensitivity ?? rule.then.sensitivity) requirePasskey(tx);
  const view = viewRule(tx, rule);
  record(tx, INTAKE_STREAM, rule.state === "proposed" ? "rule.proposed" : "rule.saved", {
    data: { ruleId: rule.id, text: view.wording },
  });
  return view;
}

function findRule({ db }: Reading, id: string): Stored {
  const rule = ruleRows.findBy(db, "id", id);
  return rule && rule.state !== "declined" ? rule : notFound("rule", id);
}

function checkRule(ctx: Reading, { when, then }: Omit<Rule, "id">): Omit<Rule, "id"> {
  if (keysOf(when).length === 0) fail(refuseField("when", "Say which items the rule is for."));
  if (keysOf(then).length === 0) fail(refuseField("then", "Say what the rule does."));
  if (then.person && !(when.sender ?? when.words))
    fail(refuseField("when", "Say which sender or which words mean that person."));
  if (then.domain) must(chooseDomain(ctx.settings.domains, then.domain));
  for (const path of [when.person, then.person]) if (path) findNote(ctx, path);
  return { when, then: { ...then, ...(then.caseId && { caseId: findCase(ctx, then.caseId).id }) } };
}
