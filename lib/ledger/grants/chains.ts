import { and, eq, gt, isNull, or, sql } from "drizzle-orm";
import { type Db, cachedStatement } from "@/db/queries";
import { grants, revocations } from "@/db/schema";
import { type DelegationChain, type Grant, isGrantExpired } from "@/lib/domain/grants/grant";
import { distinct } from "@/lib/domain/values";
import type { ReadContext } from "../context";
import { grantRows, participantRows, revocationRows } from "../tables";

const liveGrantsQuery = cachedStatement((db) =>
  db
    .select({ grant: grants })
    .from(grants)
    .leftJoin(revocations, eq(revocations.grantId, grants.id))
    .where(
      and(
        eq(grants.holderId, sql.placeholder("holderId")),
        isNull(revocations.id),
        or(isNull(grants.expiresAt), gt(grants.expiresAt, sql.placeholder("now"))),
      ),
    )
    .prepare(),
);

/**
 * Returns each of the holder's valid grants together with the grants that it was delegated from. The result is never
 * cached, so that a revocation takes effect at once.
 */
export function listLiveGrantChains(
  { db, now }: Pick<ReadContext, "db" | "now">,
  holderId: string,
): DelegationChain[] {
  return liveGrantsQuery(db)
    .all({ holderId, now })
    .map(({ grant }) => getGrantChain(db, grant))
    .filter(
      ([, ...above]) => !above.some((grant) => isGrantExpired(grant, now)) && !findFirstRevocation(db, above),
    );
}

export function getGrantChain(db: Db, grant: Grant): DelegationChain {
  return grant.parentId === null ? [grant] : [grant, ...getGrantChain(db, grantRows.get(db, grant.parentId))];
}

/** Returns the earliest revocation of any grant in the chain, which is the one that ended the chain. */
export function findFirstRevocation(db: Db, chain: Grant[]) {
  return chain
    .flatMap(({ id }) => revocationRows.findBy(db, "grantId", id) ?? [])
    .sort((a, b) => a.createdAt.localeCompare(b.createdAt))[0];
}

/** Returns the grant and every grant that was delegated from it, directly or indirectly. */
export function listGrantAndDescendants(db: Db, grant: Grant): Grant[] {
  return [
    grant,
    ...grantRows.allBy(db, "parentId", grant.id).flatMap((child) => listGrantAndDescendants(db, child)),
  ];
}

export function findRoleGrant(ctx: Pick<ReadContext, "db" | "now">, holderId: string): Grant | undefined {
  return listLiveGrantChains(ctx, holderId).find(([grant]) => grant.role)?.[0];
}

/**
 * Returns the ids of the participant, its delegates and delegators, and the predecessors of any of them. These
 * participants may not review each other's work.
 */
export function relatedParticipantIds({ db }: ReadContext, participantId: string): string[] {
  const lineOf = (id: string): string[] => [
    id,
    ...participantRows.allBy(db, "successorId", id).flatMap((earlier) => lineOf(earlier.id)),
  ];
  const related = lineOf(participantId)
    .flatMap((id) => grantRows.allBy(db, "holderId", id))
    .flatMap((grant) =>
      grant.role ? [grant] : [...getGrantChain(db, grant), ...listGrantAndDescendants(db, grant)],
    );
  return distinct(distinct(related.map(({ holderId }) => holderId)).flatMap(lineOf));
}
