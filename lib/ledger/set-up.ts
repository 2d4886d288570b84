import { SYSTEM } from "@/lib/domain/authority/actor";
import { endCredentialsOf, forgetExpiredCredentials, issueCredential } from "./access/credentials";
import { findOwner, keyOfParticipant, OWNER_NAME } from "./access/directory";
import { enrol } from "./access/participants";
import type { Writing } from "./context";
import { forgetResolvedFindings } from "./guardrails/findings";
import { forgetOldKeys } from "./idempotency";
import { forgetOldDeliveries } from "./nudges/deliveries";
import { changeSettings } from "./settings/settings";
import { participantRows } from "./tables";

// Changes that Docket makes for itself, and that no operation offers.

export function setUpLedger(tx: Writing, timeZone: string): void {
  const { id, name, kind, role } = SYSTEM;
  participantRows.insert(tx.db, {
    id,
    name,
    nameKey: keyOfParticipant(name),
    kind,
    role,
    paused: false,
    createdAt: tx.now,
  });
  enrol(tx, "person", OWNER_NAME, "owner");
  changeSettings(tx, { timeZone });
}

export function replaceOwnerKey(tx: Writing): { key: string } {
  const owner = findOwner(tx);
  endCredentialsOf(tx, owner.id, "owner_key");
  return { key: issueCredential(tx, owner.id, "owner_key").secret };
}

export function tidy(tx: Writing) {
  return {
    keys: forgetOldKeys(tx),
    credentials: forgetExpiredCredentials(tx),
    findings: forgetResolvedFindings(tx),
    deliveries: forgetOldDeliveries(tx),
  };
}
