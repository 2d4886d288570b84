import { inTransaction } from "@/db/queries";
import { stepPlanInput } from "@/lib/contracts/step-inputs";
import { SYSTEM_ACTOR } from "@/lib/domain/auth/actor";
import { getRefusalFromError } from "@/lib/domain/decision";
import { applyRulesToPlan } from "@/lib/domain/intake/model/apply-rules";
import type { RefusedAnswer } from "@/lib/domain/intake/model/prompt";
import type { PlanningFailure } from "@/lib/domain/intake/model/schedule";
import { EMPTY_INTAKE_PLAN, type IntakePlan, maskSecretsInPlan } from "@/lib/domain/intake/plan";
import { parseMailAddresses } from "@/lib/domain/intake/planner/addresses";
import { distinct } from "@/lib/domain/values";
import { ENDED_LANES } from "@/lib/domain/work/case";
import type { ReadContext, WriteContext } from "../../context";
import { createReadContext, type Ledger } from "../../ledger";
import { caseRows } from "../../tables";
import { writeAsSystem } from "../../write";
import { messageToIntakeItem } from "../messages";
import { findCaseOfThread, listKnownEntities } from "../planner-context";
import { listPlanProblems } from "../validate";
import { findReasonNotToSend } from "./choose-planner";
import { fileQueuedByRules, fileQueuedMessage } from "./file-queued";
import { buildFilingPrompt, updateIndexesForPrompt } from "./prompt";
import { findWaitingMessage } from "./queue";
import { findSubject, type Subject } from "./subject";

/** An answer that fails the checks is sent back once. */
const MAX_ANSWERS = 2;
/** With more recipients or speakers than this, only those whom the steps name are linked. */
const MAX_LINKED_CORRESPONDENTS = 8;

/** `planned` means that the model's plan was taken, and `gone` that the message has left the queue in another way. */
export type PlanningOutcome = "planned" | "gone" | PlanningFailure;

/**
 * Has the model plan one queued message, and files it. The call is made outside any transaction. The message leaves
 * the queue in the transaction that files it, so a crash at any point leaves it to be filed exactly once.
 */
export async function planQueuedMessage(ledger: Ledger, id: string): Promise<PlanningOutcome> {
  const read = () => createReadContext(ledger, SYSTEM_ACTOR, ledger.clock());
  let refused: RefusedAnswer | undefined;
  for (let answers = 0; answers < MAX_ANSWERS; answers++) {
    await updateIndexesForPrompt(read());
    const ctx = read();
    if (ctx.vault && !(ctx.vault.isAvailable() && ctx.vault.isIndexed())) return { cause: "no_vault" };
    const message = findWaitingMessage(ctx, id)?.message;
    const subject =
      message && findSubject(ctx, message, messageToIntakeItem(ctx, message), listKnownEntities(ctx));
    // Somebody in it may have been restricted since it was queued.
    if (!subject || !ctx.settings.model || findReasonNotToSend(ctx, subject)) {
      writeAsSystem(ledger, (tx) => fileQueuedByRules(tx, [id]));
      return "gone";
    }

    const { system, prompt, schema, shown } = buildFilingPrompt(ctx, subject, refused);
    const result = await ctx.host.askModel({ purpose: "filing", messageId: id, system, prompt, schema });
    if (!result.ok && result.cause !== "nonsense") return result;
    let reasons = ["It was not one JSON object that fits the schema."];
    if (result.ok)
      writeAsSystem(ledger, (tx) => (reasons = takeAnswer(tx, id, subject, result.answer, shown)));
    if (reasons.length === 0) return "planned";
    refused = { answer: result.ok ? result.answer : undefined, reasons };
  }
  return { cause: "wrong" };
}

/** Files the message by the answer, which is checked against the state of now. Returns the reasons if it is refused. */
function takeAnswer(
  tx: WriteContext,
  id: string,
  subject: Subject,
  answer: unknown,
  shown: Set<string>,
): string[] {
  const waiting = findWaitingMessage(tx, id);
  if (!waiting) return [];
  const parsed = stepPlanInput.safeParse(withoutEmptyFields(answer));
  if (!parsed.success)
    return parsed.error.issues.map(({ path, message }) => `${path.join(".") || "answer"}: ${message}`);

  const { item, rules } = subject;
  const entities = listKnownEntities(tx);
  const plan = completePlan(tx, subject, maskSecretsInPlan({ ...EMPTY_INTAKE_PLAN, ...parsed.data }));
  // What Docket itself has added need not have fitted in the prompt.
  const allowed = new Set([...shown, rules.caseId ?? "", plan.case?.id ?? ""]);
  const problems = listPlanProblems(tx, item, plan, entities, allowed);
  if (problems.length > 0) return problems;
  try {
    inTransaction(tx.db, () => fileQueuedMessage(tx, waiting, item, entities, plan));
    return [];
  } catch (error) {
    const refusal = getRefusalFromError(error);
    if (!refusal) throw error;
    return [refusal.detail];
  }
}

/** Models write null or an empty text for a field that they mean to leave out. */
function withoutEmptyFields(answer: unknown): unknown {
  const kept = JSON.stringify(answer, (_, value: unknown) =>
    value === null || value === "" ? undefined : value,
  ) as string | undefined;
  return kept && JSON.parse(kept);
}

/** Adds what needs no understanding: the owner's rules, the people in the headers, and the case of the thread. */
function completePlan(ctx: ReadContext, { item, names, rules }: Subject, answered: IntakePlan): IntakePlan {
  const ruledCase = caseRows.find(ctx.db, rules.caseId ?? null);
  const caseId = ruledCase && !ENDED_LANES.includes(ruledCase.lane) ? ruledCase.id : undefined;
  const domain = ctx.settings.domains.find((one) => one === rules.domain);
  const plan = applyRulesToPlan(answered, { ...rules, caseId, domain });
  const hasCase = plan.steps?.some((step) => step.kind === "open_case" || "case" in step || "todo" in step);
  const home = caseId ?? (hasCase ? undefined : findCaseOfThread(ctx, item)?.id);

  const isOwn = (email = "") => ctx.settings.ownAddresses.includes(email);
  // The validator adds the sender of other people's mail. Its other recipients are not the owner's concern.
  const isReceived = item.channel === "mail" && !isOwn(parseMailAddresses(item.from ?? "")[0]?.email);
  const sure = names.filter(({ candidates }) => candidates.length === 1);
  const correspondents = isReceived ? [] : sure.filter(({ how }) => how === "header");
  const people = [
    ...sure.filter(({ candidates }) => candidates[0]?.path === rules.person),
    ...(correspondents.length <= MAX_LINKED_CORRESPONDENTS ? correspondents : []),
  ].flatMap(({ candidates }) => candidates);
  return {
    ...plan,
    entities: distinct(people).flatMap(({ name, path, emails }) =>
      emails.some(isOwn) ? [] : { name, path },
    ),
    ...(home ? { case: { id: home } } : domain && { domain }),
  };
}
