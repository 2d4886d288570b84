import { isOperationName, operations, type ParsedOperationInput } from "@/lib/contracts/operations";
import { isOperationGrantable } from "@/lib/domain/grants/operation-access";
import { isPersonInBrowser, type Role } from "@/lib/domain/auth/actor";
import { SEE_GRANTS_HINT } from "@/lib/domain/grants/authorise";
import {
  type RequestedGrantTerms,
  decideDelegation,
  directGrantTerms,
  type GrantTerms,
} from "@/lib/domain/grants/delegation";
import { riskOfEffect, RISK_LEVELS } from "@/lib/domain/effects/effects";
import { type DelegationChain, type Grant, grantLimitsForRole } from "@/lib/domain/grants/grant";
import type { CardLocation } from "@/lib/domain/grants/visibility";
import { TRANSITION_ACTIONS } from "@/lib/domain/grants/transition-actions";
import { unwrapOrThrow } from "@/lib/domain/decision";
import { checkActorNotPaused } from "@/lib/domain/leases/take-claim";
import { distinct, maxOnScale } from "@/lib/domain/values";
import type { Card } from "@/lib/domain/work/card";
import { findParticipant, type Participant } from "../auth/find-participant";
import { findCase, findTask, requireDomain } from "../cards/find";
import type { CommandHandler, WriteContext } from "../context";
import { fail, failField } from "../fail";
import { recordEvent } from "../history/record";
import { newId } from "../ids";
import { requirePasskey } from "../passkeys/require";
import { grantRows } from "../tables";
import { listLiveGrantChains, findRoleGrant } from "./chains";
import { WRITABLE_CARD_FIELDS } from "./required-access";
import { viewGrant } from "./read";

type GrantRequest = Omit<ParsedOperationInput<"issueGrant">, "holderId" | "parentId">;

/** The most live grants that one participant can hold. All of them are loaded on each of the holder's requests. */
const MAX_LIVE_GRANTS = 100;

export const issueGrant: CommandHandler<"issueGrant"> = {
  run(tx, { holderId, parentId, ...request }) {
    const holder = findParticipant(tx, holderId);
    if (holder.role === "owner") failField("holderId", "The owner may do everything already.");
    if (listLiveGrantChains(tx, holder.id).length >= MAX_LIVE_GRANTS)
      failField(
        "holderId",
        `${holder.name} is at the limit of ${MAX_LIVE_GRANTS} live grants.`,
        "Revoke some first.",
      );

    const parents = candidateParentChains(tx, parentId);
    const { asked, cards } = resolveGrantRequest(tx, request);
    const given = parents
      ? delegatedTerms(asked, parents, cards)
      : { ...ownerGrantTerms(tx, asked, holder), parentId: null };
    requirePasskey(tx, { holderId: holder.id });
    // Act under the parent grant, so that the event records which grant the new one was delegated from.
    const grant = tx.actor.chains.find(([{ id }]) => id === given.parentId)?.[0] ?? tx.actor.grant;
    const terms = { ...given, holderId: holder.id, role: null };
    return viewGrant(tx, storeGrant({ ...tx, actor: { ...tx.actor, grant } }, terms));
  },
};

export function issueRoleGrant(tx: WriteContext, holderId: string, role: Role) {
  storeGrant(tx, {
    holderId,
    parentId: null,
    role,
    actions: [],
    standing: null,
    ...grantLimitsForRole(role),
  });
}

/** Inserts a grant and records its event. `widened` marks a role that the owner extended beyond its usual limits. */
export function storeGrant(
  tx: WriteContext,
  given: Omit<Grant, "id" | "createdBy" | "createdAt">,
  { widened = false } = {},
): Grant {
  const id = newId("grant", tx.now);
  const grant = { id, ...given, createdBy: tx.actor.id, createdAt: tx.now };
  grantRows.insert(tx.db, grant);
  recordEvent(tx, grant.holderId, "grant.issued", {
    data: { grantId: id, ...given, ...(widened && { widened }) },
  });
  return grant;
}

/** Returns the grants that the new one could be delegated from, or undefined if the owner gives it. */
function candidateParentChains(
  tx: WriteContext,
  parentId: string | undefined,
): [DelegationChain, ...DelegationChain[]] | undefined {
  const { actor } = tx;
  const isOwner = actor.role === "owner";
  if (isOwner && (parentId === undefined || parentId === actor.grant?.id)) return undefined;
  unwrapOrThrow(checkActorNotPaused(actor));

  const theirs = isOwner && parentId ? grantRows.find(tx.db, parentId) : undefined;
  const [first, ...rest] = (theirs ? listLiveGrantChains(tx, theirs.holderId) : actor.chains).filter(
    ([grant]) => (parentId === undefined ? grant.depth > 0 : grant.id === parentId),
  );
  if (first) return [first, ...rest];
  const detail = parentId
    ? `You hold no live grant "${parentId}".`
    : "You hold no grant that can be handed on.";
  return fail("forbidden", detail, SEE_GRANTS_HINT);
}

function delegatedTerms(
  asked: RequestedGrantTerms,
  parents: [DelegationChain, ...DelegationChain[]],
  cards: CardLocation[],
) {
  const chain = parents.find((parent) => decideDelegation(asked, parent, cards).ok) ?? parents[0];
  return { ...unwrapOrThrow(decideDelegation(asked, chain, cards)), parentId: chain[0].id };
}

function ownerGrantTerms(tx: WriteContext, asked: RequestedGrantTerms, holder: Participant): GrantTerms {
  const reserved = asked.actions.find(
    (name) => isOperationName(name) && !isOperationGrantable(operations[name]),
  );
  if (reserved) fail("grant_widens", `${reserved} is for the owner alone.`, "Leave it out.");

  const usual = grantLimitsForRole(holder.role);
  const { maxSensitivity } = findRoleGrant(tx, holder.id) ?? usual;
  const terms = directGrantTerms(asked, { ...usual, maxSensitivity });
  if (!terms.standing) return terms;
  if (!isPersonInBrowser(tx.actor))
    fail(
      "human_required",
      "A standing permission approves effects, which the owner's key cannot.",
      "Give it in the browser.",
    );
  if (terms.actions.length > 0 || terms.depth > 0)
    failField(
      "standing",
      "A standing permission has no actions, and cannot be handed on.",
      "Give those in another grant.",
    );
  const risk = riskOfEffect(terms.standing.effect, tx.settings.ownEffects);
  return { ...terms, maxRisk: asked.maxRisk ?? maxOnScale(RISK_LEVELS, terms.maxRisk, risk) };
}

/**
 * Validates a grant request and converts its card refs to ids. Unknown actions, fields and domains are refused,
 * because a grant cannot be edited afterwards.
 */
function resolveGrantRequest(tx: WriteContext, { targets, ...asked }: GrantRequest) {
  if (asked.actions.length === 0 && !asked.standing) failField("actions", "Name at least one action.");
  const action = asked.actions.find((name) => !isOperationName(name) && !TRANSITION_ACTIONS.includes(name));
  if (action)
    failField(
      "actions",
      `There is no action "${action}".`,
      "Use an operationId from GET /openapi.json, or a step such as step:draft:ready.",
    );
  const field = asked.fields?.find((name) => !WRITABLE_CARD_FIELDS.includes(name));
  if (field)
    failField(
      "fields",
      `Cards have no field "${field}".`,
      `Choose from: ${WRITABLE_CARD_FIELDS.join(", ")}.`,
    );
  if (asked.expiresAt && asked.expiresAt <= tx.now) failField("expiresAt", "That time has passed.");
  for (const domain of targets?.domains ?? []) requireDomain(tx, domain);

  const cases = targets?.cases?.map((id) => findCase(tx, id));
  const tasks = targets?.tasks?.map((id) => findTask(tx, id));
  const idsOf = (cards: Card[]) => distinct(cards.map(({ id }) => id));
  const named = { ...targets, ...(cases && { cases: idsOf(cases) }), ...(tasks && { tasks: idsOf(tasks) }) };
  return { asked: { ...asked, targets: named }, cards: [...(cases ?? []), ...(tasks ?? [])] };
}
