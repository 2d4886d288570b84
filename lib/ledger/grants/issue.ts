import { isOperationName, operations, type Parsed } from "@/lib/contracts/operations";
import { isGrantable } from "@/lib/domain/authority/access";
import { isInBrowser, type Role } from "@/lib/domain/authority/actor";
import { SEE_GRANTS } from "@/lib/domain/authority/authorise";
import {
  type AskedTerms,
  decideDelegation,
  directTerms,
  type Terms,
} from "@/lib/domain/authority/delegation";
import { riskOfEffect, RISKS } from "@/lib/domain/authority/effects";
import { type Chain, type Grant, limitsOf } from "@/lib/domain/authority/grant";
import type { Placed } from "@/lib/domain/authority/sight";
import { STEP_ACTIONS } from "@/lib/domain/authority/steps";
import { fail, must, refuse, refuseField } from "@/lib/domain/decision";
import { checkNotPaused } from "@/lib/domain/leases/take-claim";
import { distinct, greatest } from "@/lib/domain/values";
import { type Card, chooseDomain } from "@/lib/domain/work/card";
import { findParticipant } from "../access/directory";
import { findCase, findTask } from "../cards/find";
import type { Command, Writing } from "../context";
import { record } from "../history/record";
import { newId } from "../ids";
import { requirePasskey } from "../passkeys/require";
import { grantRows } from "../tables";
import { liveChainsOf } from "./chains";
import { WRITABLE_FIELDS } from "./need";
import { viewGrant } from "./read";

type Request = Omit<Parsed<"issueGrant">, "holderId" | "parentId">;

/** Each is read on every request of its holder. */
const MOST_HELD = 100;

export const issueGrant: Command<"issueGrant"> = {
  run(tx, { holderId, parentId, ...request }) {
    const holder = findParticipant(tx, holderId);
    if (holder.role === "owner") fail(refuseField("holderId", "The owner may do everything already."));
    if (liveChainsOf(tx, holder.id).length >= MOST_HELD)
      fail(
        refuseField(
          "holderId",
          `${holder.name} is at the limit of ${MOST_HELD} live grants.`,
          "Revoke some first.",
        ),
      );

    const parents = parentsFor(tx, parentId);
    const { asked, cards } = readRequest(tx, request);
    const given = parents
      ? handedOn(asked, parents, cards)
      : { ...direct(tx, asked, holder.role), parentId: null };
    requirePasskey(tx, { holderId: holder.id });
    // The event names the grant that this one is handed on from.
    const grant = tx.actor.chains.find(([{ id }]) => id === given.parentId)?.[0] ?? tx.actor.grant;
    return viewGrant(
      tx,
      storeGrant({ ...tx, actor: { ...tx.actor, grant } }, { ...given, holderId: holder.id, role: null }),
    );
  },
};

export function giveRole(tx: Writing, holderId: string, role: Role): void {
  storeGrant(tx, { holderId, parentId: null, role, actions: [], standing: null, ...limitsOf(role) });
}

function storeGrant(tx: Writing, given: Omit<Grant, "id" | "createdBy" | "createdAt">): Grant {
  const id = newId("grant", tx.now);
  const grant = { id, ...given, createdBy: tx.actor.id, createdAt: tx.now };
  grantRows.insert(tx.db, grant);
  record(tx, grant.holderId, "grant.issued", { data: { grantId: id, ...given } });
  return grant;
}

/** The grants that it could come from; nothing if the owner gives it directly. */
function parentsFor(tx: Writing, parentId: string | undefined): [Chain, ...Chain[]] | undefined {
  const { actor } = tx;
  const isOwner = actor.role === "owner";
  if (isOwner && (parentId === undefined || parentId === actor.grant?.id)) return undefined;
  must(checkNotPaused(actor));

  const theirs = isOwner && parentId ? grantRows.findBy(tx.db, "id", parentId) : undefined;
  const [first, ...rest] = (theirs ? liveChainsOf(tx, theirs.holderId) : actor.chains).filter(([grant]) =>
    parentId === undefined ? grant.depth > 0 : grant.id === parentId,
  );
  if (first) return [first, ...rest];
  const detail = parentId
    ? `You hold no live grant "${parentId}".`
    : "You hold no grant that can be handed on.";
  return fail(refuse("forbidden", detail, SEE_GRANTS));
}

function handedOn(asked: AskedTerms, parents: [Chain, ...Chain[]], cards: Placed[]) {
  const chain = parents.find((parent) => decideDelegation(asked, parent, cards).ok) ?? parents[0];
  return { ...must(decideDelegation(asked, chain, cards)), parentId: chain[0].id };
}

function direct(tx: Writing, asked: AskedTerms, role: Role): Terms {
  const reserved = asked.actions.find((name) => isOperationName(name) && !isGrantable(operations[name]));
  if (reserved) fail(refuse("grant_widens", `${reserved} is for the owner alone.`, "Leave it out."));

  const terms = directTerms(asked, role);
  if (!terms.standing) return terms;
  if (!isInBrowser(tx.actor))
    fail(
      refuse(
        "human_required",
        "A standing permission approves effects, which the owner's key cannot.",
        "Give it in the browser.",
      ),
    );
  if (terms.actions.length > 0 || terms.depth > 0)
    fail(
      refuseField(
        "standing",
        "A standing permission has no actions, and cannot be handed on.",
        "Give those in another grant.",
      ),
    );
  const risk = riskOfEffect(terms.standing.effect, tx.settings.ownEffects);
  return { ...terms, maxRisk: asked.maxRisk ?? greatest(RISKS, terms.maxRisk, risk) };
}

/** Refuses names that mean nothing, since a grant cannot be corrected afterwards, and turns refs into ids. */
function readRequest(tx: Writing, { targets, ...asked }: Request): { asked: AskedTerms; cards: Placed[] } {
  if (asked.actions.length === 0 && !asked.standing)
    fail(refuseField("actions", "Name at least one action."));
  const action = asked.actions.find((name) => !isOperationName(name) && !STEP_ACTIONS.includes(name));
  if (action)
    fail(
      refuseField(
        "actions",
        `There is no action "${action}".`,
        "Use an operationId from GET /openapi.json, or a step such as step:draft:ready.",
      ),
    );
  const field = asked.fields?.find((name) => !WRITABLE_FIELDS.includes(name));
  if (field)
    fail(
      refuseField("fields", `Cards have no field "${field}".`, `Choose from: ${WRITABLE_FIELDS.join(", ")}.`),
    );
  if (asked.expiresAt && asked.expiresAt <= tx.now) fail(refuseField("expiresAt", "That time has passed."));
  for (const domain of targets?.domains ?? []) must(chooseDomain(tx.settings.domains, domain));

  const cases = targets?.cases?.map((id) => findCase(tx, id));
  const tasks = targets?.tasks?.map((id) => findTask(tx, id));
  const idsOf = (cards: Card[]) => distinct(cards.map(({ id }) => id));
  const named = { ...targets, ...(cases && { cases: idsOf(cases) }), ...(tasks && { tasks: idsOf(tasks) }) };
  return { asked: { ...asked, targets: named }, cards: [...(cases ?? []), ...(tasks ?? [])] };
}
