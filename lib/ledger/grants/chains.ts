import { and, eq, gt, isNull, or, sql } from "drizzle-orm";
import { type Db, prepared } from "@/db/rows";
import { grants, revocations } from "@/db/schema";
import { sightThrough } from "@/lib/domain/authority/authorise";
import { type Chain, type Grant, hasExpired } from "@/lib/domain/authority/grant";
import type { Sight } from "@/lib/domain/authority/sight";
import { distinct } from "@/lib/domain/values";
import type { Reading } from "../context";
import { grantRows, participantRows, revocationRows } from "../tables";

const held = prepared((db) =>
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

/** Read for every request and never kept, so that a revocation bites at once. */
export function liveChainsOf({ db, now }: Pick<Reading, "db" | "now">, holderId: string): Chain[] {
  return held(db)
    .all({ holderId, now })
    .map(({ grant }) => chainOf(db, grant))
    .filter(([, ...above]) => !above.some((grant) => hasExpired(grant, now)) && !revocationIn(db, above));
}

export function chainOf(db: Db, grant: Grant): Chain {
  return grant.parentId === null ? [grant] : [grant, ...chainOf(db, grantRows.get(db, grant.parentId))];
}

/** The earliest, since that is the one that ended the chain. */
export function revocationIn(db: Db, chain: Grant[]) {
  return chain
    .flatMap(({ id }) => revocationRows.findBy(db, "grantId", id) ?? [])
    .sort((a, b) => a.createdAt.localeCompare(b.createdAt))[0];
}

/** The grant, and everything that was handed on from it. */
export function familyOf(db: Db, grant: Grant): Grant[] {
  return [grant, ...grantRows.allBy(db, "parentId", grant.id).flatMap((child) => familyOf(db, child))];
}

export function sightOfParticipant(ctx: Reading, participantId: string): Sight {
  return sightThrough(liveChainsOf(ctx, participantId));
}

/** The participant, its delegates and delegators, and those whom any of them succeeded. None of them judges another's work. */
export function kinOf({ db }: Reading, participantId: string): string[] {
  const lineOf = (id: string): string[] => [
    id,
    ...participantRows.allBy(db, "successorId", id).flatMap((earlier) => lineOf(earlier.id)),
  ];
  const related = lineOf(participantId)
    .flatMap((id) => grantRows.allBy(db, "holderId", id))
    .flatMap((grant) => (grant.role ? [grant] : [...chainOf(db, grant), ...familyOf(db, grant)]));
  return distinct(distinct(related.map(({ holderId }) => holderId)).flatMap(lineOf));
}
