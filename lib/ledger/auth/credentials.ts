import { and, eq, lte } from "drizzle-orm";
import { credentials } from "@/db/schema";
import { sha256Hex, generateSecret } from "@/lib/auth/secrets";
import { addSeconds, MINUTE_SECONDS } from "@/lib/domain/agenda/time";
import type { CredentialKind } from "@/lib/domain/auth/actor";
import type { WriteContext } from "../context";
import { newId } from "../ids";
import { credentialRows } from "../tables";

export const SIGN_IN_LINK_SECONDS = 10 * MINUTE_SECONDS;

/** Creates a credential and returns its secret. The ledger stores only the secret's digest. */
export function issueCredential(
  tx: WriteContext,
  participantId: string,
  kind: CredentialKind,
  { seconds, proof }: { seconds?: number; proof?: string } = {},
) {
  const issued = {
    id: newId(kind, tx.now),
    secret: generateSecret(kind),
    expiresAt: seconds === undefined ? null : addSeconds(tx.now, seconds),
  };
  credentialRows.insert(tx.db, {
    id: issued.id,
    participantId,
    kind,
    secretDigest: sha256Hex(issued.secret),
    proofDigest: proof === undefined ? null : sha256Hex(proof),
    createdAt: tx.now,
    lastUsedAt: tx.now,
    expiresAt: issued.expiresAt,
  });
  return issued;
}

export function deleteCredential({ db }: WriteContext, id: string): void {
  db.delete(credentials).where(eq(credentials.id, id)).run();
}

export function deleteParticipantCredentials(
  { db }: WriteContext,
  participantId: string,
  kind?: CredentialKind,
): void {
  db.delete(credentials)
    .where(and(eq(credentials.participantId, participantId), kind && eq(credentials.kind, kind)))
    .run();
}

export function deleteExpiredCredentials({ db, now }: WriteContext): number {
  return db.delete(credentials).where(lte(credentials.expiresAt, now)).run().changes;
}
