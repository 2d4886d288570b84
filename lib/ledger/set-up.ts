import { SYSTEM_ACTOR } from "@/lib/domain/auth/actor";
import { deleteParticipantCredentials, deleteExpiredCredentials, issueCredential } from "./auth/credentials";
import { findOwner, toNameKey, DEFAULT_OWNER_NAME } from "./auth/find-participant";
import { createParticipant } from "./auth/participants";
import type { WriteContext } from "./context";
import { deleteOldResolvedFindings } from "./guardrails/findings";
import { deleteOldIdempotencyKeys } from "./idempotency";
import { deleteOldNudgeDeliveries } from "./nudges/deliveries";
import { changeSettings } from "./settings/settings";
import { participantRows } from "./tables";

// Setup and maintenance writes that Docket makes by itself. They are not available as operations.

export function seedNewLedger(tx: WriteContext, timeZone: string) {
  const { id, name, kind, role } = SYSTEM_ACTOR;
  const nameKey = toNameKey(name);
  participantRows.insert(tx.db, { id, name, nameKey, kind, role, paused: false, createdAt: tx.now });
  createParticipant(tx, "person", DEFAULT_OWNER_NAME, "owner");
  changeSettings(tx, { timeZone });
}

export function replaceOwnerKey(tx: WriteContext): { key: string } {
  const owner = findOwner(tx);
  deleteParticipantCredentials(tx, owner.id, "owner_key");
  return { key: issueCredential(tx, owner.id, "owner_key").secret };
}

export function deleteExpiredRecords(tx: WriteContext) {
  return {
    keys: deleteOldIdempotencyKeys(tx),
    credentials: deleteExpiredCredentials(tx),
    findings: deleteOldResolvedFindings(tx),
    deliveries: deleteOldNudgeDeliveries(tx),
  };
}
