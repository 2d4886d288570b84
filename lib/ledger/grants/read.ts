import { asc, eq } from "drizzle-orm";
import { ROWID } from "@/db/rows";
import { grants, revocations } from "@/db/schema";
import { operations } from "@/lib/contracts/operations";
import { type GrantView, grantView } from "@/lib/contracts/views/authority";
import { type Day, dayIn, startOfDay } from "@/lib/domain/agenda/time";
import { roleAllows } from "@/lib/domain/authority/access";
import { type Chain, type Grant, hasExpired } from "@/lib/domain/authority/grant";
import { notFound } from "@/lib/domain/decision";
import { keysOf } from "@/lib/domain/values";
import { findParticipant } from "../access/directory";
import { nameOfCard } from "../cards/find";
import type { Query, Reading } from "../context";
import { pageOfAll, viewPage } from "../paging";
import { grantRows } from "../tables";
import { project, who } from "../views";
import { chainOf, revocationIn } from "./chains";

export const listGrants: Query<"listGrants"> = (ctx, { holderId, on, ...paging }) => {
  const holder = holderId && eq(grants.holderId, findParticipant(ctx, holderId, { retired: true }).id);
  const chains = ctx.db
    .select()
    .from(grants)
    .where(holder || undefined)
    .orderBy(asc(ROWID))
    .all()
    .map((grant) => chainOf(ctx.db, grant))
    .filter((chain) => concerns(ctx, chain) && (on === undefined || wasInForce(ctx, chain, on)));
  return viewPage(pageOfAll(chains, paging), ([grant]) => viewGrant(ctx, grant));
};

export const getGrant: Query<"getGrant"> = (ctx, { id }) => viewGrant(ctx, findChain(ctx, id)[0]);

export function findChain(ctx: Reading, id: string): Chain {
  const grant = grantRows.findBy(ctx.db, "id", id);
  const chain = grant && chainOf(ctx.db, grant);
  return chain && concerns(ctx, chain) ? chain : notFound("grant", id);
}

function concerns({ actor }: Reading, chain: Chain): boolean {
  return actor.role === "owner" || chain.some(({ holderId }) => holderId === actor.id);
}

function wasInForce({ db, settings: { timeZone } }: Reading, chain: Chain, day: Day): boolean {
  const [{ createdAt, expiresAt }] = chain;
  const start = startOfDay(timeZone, day);
  const ends = [expiresAt, revocationIn(db, chain)?.createdAt];
  return dayIn(timeZone, createdAt) <= day && ends.every((end) => !end || end > start);
}

export function actionsOf({ role, actions }: Grant): string[] {
  return role ? keysOf(operations).filter((name) => roleAllows(role, operations[name])) : actions;
}

export function viewGrant(ctx: Reading, grant: Grant): GrantView {
  const revocation = revocationIn(ctx.db, chainOf(ctx.db, grant));
  const revoked = revocation && !hasExpired(grant, revocation.createdAt);
  const { cases = [], tasks = [] } = grant.targets;
  return project(grantView, {
    ...grant,
    actions: actionsOf(grant),
    holder: who(ctx, grant.holderId),
    cards: [...cases, ...tasks].flatMap((id) => nameOfCard(ctx, id) ?? []),
    createdBy: who(ctx, grant.createdBy),
    state: revoked ? "revoked" : hasExpired(grant, ctx.now) ? "expired" : "live",
    revokedAt: revocation?.createdAt ?? null,
    revocation: revocation ? viewRevocation(ctx, revocation) : null,
  });
}

export function viewRevocation(ctx: Reading, revocation: typeof revocations.$inferSelect) {
  return { ...revocation, createdBy: who(ctx, revocation.createdBy) };
}
