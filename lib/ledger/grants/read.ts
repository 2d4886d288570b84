import { eq } from "drizzle-orm";
import { ROWID, selectAll } from "@/db/queries";
import { grants, revocations } from "@/db/schema";
import { operations } from "@/lib/contracts/operations";
import { grantView } from "@/lib/contracts/views/auth";
import { type Day, dayInTimeZone, startOfDay } from "@/lib/domain/agenda/time";
import { roleAllowsOperation } from "@/lib/domain/grants/operation-access";
import { type DelegationChain, type Grant, isGrantExpired } from "@/lib/domain/grants/grant";
import { throwNotFound } from "@/lib/domain/decision";
import { keysOf } from "@/lib/domain/values";
import { findParticipant } from "../auth/find-participant";
import { findVisibleCardName } from "../cards/find";
import type { QueryHandler, ReadContext } from "../context";
import { viewPage } from "../paging";
import { grantRows } from "../tables";
import { pickViewFields, getParticipantSummary } from "../views";
import { getGrantChain, findFirstRevocation } from "./chains";

export const listGrants: QueryHandler<"listGrants"> = (ctx, { holderId, on, ...paging }) => {
  const held = holderId
    ? eq(grants.holderId, findParticipant(ctx, holderId, { retired: true }).id)
    : undefined;
  const chains = selectAll(ctx.db, grants, held, ROWID)
    .map((grant) => getGrantChain(ctx.db, grant))
    .filter((chain) => maySeeGrantChain(ctx, chain) && (on === undefined || wasInForceOnDay(ctx, chain, on)));
  return viewPage(chains, paging, ([grant]) => viewGrant(ctx, grant));
};

export const getGrant: QueryHandler<"getGrant"> = (ctx, { id }) =>
  viewGrant(ctx, findVisibleGrantChain(ctx, id)[0]);

export function findVisibleGrantChain(ctx: ReadContext, id: string): DelegationChain {
  const grant = grantRows.find(ctx.db, id);
  const chain = grant && getGrantChain(ctx.db, grant);
  return chain && maySeeGrantChain(ctx, chain) ? chain : throwNotFound("grant", id);
}

function maySeeGrantChain({ actor }: ReadContext, chain: DelegationChain) {
  return actor.role === "owner" || chain.some(({ holderId }) => holderId === actor.id);
}

function wasInForceOnDay({ db, settings: { timeZone } }: ReadContext, chain: DelegationChain, day: Day) {
  const [{ createdAt, expiresAt }] = chain;
  const start = startOfDay(timeZone, day);
  const ends = [expiresAt, findFirstRevocation(db, chain)?.createdAt];
  return dayInTimeZone(timeZone, createdAt) <= day && ends.every((end) => !end || end > start);
}

export function viewGrant(ctx: ReadContext, grant: Grant) {
  const revocation = findFirstRevocation(ctx.db, getGrantChain(ctx.db, grant));
  const revoked = revocation && !isGrantExpired(grant, revocation.createdAt);
  const { role, targets } = grant;
  const { cases = [], tasks = [] } = targets;
  return pickViewFields(grantView, {
    ...grant,
    actions: role
      ? keysOf(operations).filter((name) => roleAllowsOperation(role, operations[name]))
      : grant.actions,
    holder: getParticipantSummary(ctx, grant.holderId),
    cards: [...cases, ...tasks].flatMap((id) => findVisibleCardName(ctx, id) ?? []),
    createdBy: getParticipantSummary(ctx, grant.createdBy),
    state: revoked ? "revoked" : isGrantExpired(grant, ctx.now) ? "expired" : "live",
    revokedAt: revocation?.createdAt ?? null,
    revocation: revocation ? viewRevocation(ctx, revocation) : null,
  });
}

export function viewRevocation(ctx: ReadContext, revocation: typeof revocations.$inferSelect) {
  return { ...revocation, createdBy: getParticipantSummary(ctx, revocation.createdBy) };
}
