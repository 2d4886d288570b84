import { and, eq, isNotNull, isNull, like, sql } from "drizzle-orm";
import type { Db } from "@/db/queries";
import { assertions, claims, effects, passkeys, reviews, submissions } from "@/db/schema";
import { isValidPasskeyChallenge, verifyPasskeyAssertion } from "@/lib/auth/passkeys";
import type { BackupState, HistoryCheckpoint } from "@/lib/domain/backups/state";
import { passkeyRows } from "../tables";
import { MAX_PROBLEMS, verifyEventChain } from "./verify-chain";

export interface HistoryVerification {
  heads: HistoryCheckpoint;
  events: number;
  assertions: number;
  problems: string[];
}

/** Verifies the event hash chain and every stored passkey signature. It writes nothing, and works without a server. */
export async function verifyHistory(db: Db, recorded: BackupState["heads"]): Promise<HistoryVerification> {
  const chain = verifyEventChain(db, recorded);
  const signed = db.select().from(assertions).all();
  const problems = [...chain.problems, ...findUnsignedApprovals(db)];

  for (const { id, passkeyId, origin, createdAt, statement, response } of signed) {
    const key = { ...passkeyRows.get(db, passkeyId), counter: 0 };
    const checked = await verifyPasskeyAssertion(response, [key], origin).catch(() => undefined);
    if (
      checked?.challenge !== id ||
      !isValidPasskeyChallenge(id, statement, createdAt) ||
      chain.keys.get(passkeyId) !== key.publicKey
    )
      problems.push(`The passkey's signature of ${createdAt} is not for what is stored with it.`);
  }
  return {
    heads: chain.heads,
    events: chain.events,
    assertions: signed.length,
    problems: problems.slice(0, MAX_PROBLEMS),
  };
}

/** Reports unsigned approvals that claim a passkey's signature, or whose approver had a passkey. */
function findUnsignedApprovals(db: Db): string[] {
  const ofSubmissions = db
    .select({
      id: reviews.id,
      subject: reviews.submissionId,
      person: reviews.reviewerId,
      at: reviews.createdAt,
      how: reviews.authenticatedBy,
    })
    .from(reviews)
    .innerJoin(submissions, eq(submissions.id, reviews.submissionId))
    .innerJoin(claims, eq(claims.id, submissions.claimId))
    .where(and(eq(reviews.decision, "approve"), like(sql`${claims.policy} ->> 'reviewGate'`, "human%")))
    .all();
  const ofEffects = db
    .select({
      id: effects.id,
      subject: effects.id,
      person: effects.decidedBy,
      at: effects.decidedAt,
      how: effects.authenticatedBy,
    })
    .from(effects)
    .where(and(isNotNull(effects.expiresAt), isNull(effects.grantId)))
    .all();
  const signatures = db
    .select({
      person: passkeys.participantId,
      subject: sql<string | null>`${assertions.statement} ->> '$.subject.approves'`,
    })
    .from(assertions)
    .innerJoin(passkeys, eq(passkeys.id, assertions.passkeyId))
    .all();
  const signed = new Set(signatures.map(({ person, subject }) => JSON.stringify([person, subject])));
  const keys = db.select().from(passkeys).all();
  const hadPasskey = (person: string | null, at: string) =>
    keys.some(
      (key) => key.participantId === person && key.createdAt < at && (key.endsAt === null || key.endsAt > at),
    );

  return [...ofSubmissions, ...ofEffects]
    .filter(({ person, at, how }) => how === "passkey" || (at !== null && hadPasskey(person, at)))
    .filter(({ person, subject }) => !signed.has(JSON.stringify([person, subject])))
    .map(({ id }) => `The approval ${id} lacks its passkey's signature.`);
}
