import { and, inArray } from "drizzle-orm";
import { type Db, selectAll } from "@/db/queries";
import { events, participants } from "@/db/schema";
import { SYSTEM_ACTOR } from "@/lib/domain/auth/actor";
import type { EventType } from "@/lib/domain/history/event";
import { deleteParticipantCredentials } from "../auth/credentials";
import { endAllAccess } from "../auth/participants";
import type { WriteContext } from "../context";
import { revokeGrantAndClaims } from "../grants/revoke";
import { parseEventPayload, recordEvent } from "../history/record";
import { listActivePasskeys } from "../passkeys/require";
import { credentialRows, grantRows, participantRows, passkeyRows, revocationRows } from "../tables";

// Access that was revoked must stay revoked when an older copy of the ledger is restored.

export const ACCESS_ENDING_EVENTS = [
  "token.replaced",
  "participant.signed_out",
  "participant.retired",
  "grant.revoked",
  "passkey.removed",
  "passkey.reported_lost",
  "passkey.recovery_cancelled",
] as const satisfies EventType[];

export interface EndedAccess {
  /** The hash of the event that ended the access. A ledger that has this event does not need it applied again. */
  hash: string;
  type: Exclude<
    (typeof ACCESS_ENDING_EVENTS)[number],
    "passkey.reported_lost" | "passkey.recovery_cancelled"
  >;
  participantId: string;
  /** The id of the sign-in, grant or passkey that was ended, or an empty string for other kinds of event. */
  id: string;
}

const REAPPLIED_REASON = "It had been ended before the ledger was restored";

export function listEndedAccess(db: Db): EndedAccess[] {
  const streams = db.select({ id: participants.id }).from(participants);
  const endings = and(inArray(events.stream, streams), inArray(events.type, ACCESS_ENDING_EVENTS));
  return selectAll(db, events, endings).flatMap((event): EndedAccess | EndedAccess[] => {
    if (event.type === "passkey.recovery_cancelled") return [];
    // A lost passkey runs out with no event of its own, so the report stands for its removal.
    if (event.type === "passkey.reported_lost")
      return passkeyRows
        .allBy(db, "participantId", event.stream)
        .filter(({ lost }) => lost)
        .map(({ id }) => ({ hash: event.hash, type: "passkey.removed", participantId: event.stream, id }));
    const { data = {}, reason } = parseEventPayload(event);
    // Skip what Docket ended by itself, such as in an upgrade. It will do that again in the restored ledger if needed.
    if (event.actorId === SYSTEM_ACTOR.id && reason !== REAPPLIED_REASON) return [];
    const id = [data.signInId, data.grantId, data.passkeyId].find((one) => typeof one === "string") ?? "";
    return { hash: event.hash, type: event.type as EndedAccess["type"], participantId: event.stream, id };
  });
}

/** Ends any of the listed access that is still valid in this ledger. Returns how many entries were ended. */
export function reapplyEndedAccess(tx: WriteContext, endings: EndedAccess[]): number {
  const known = new Set(listEndedAccess(tx.db).map(({ hash }) => hash));
  let ended = 0;
  for (const ending of endings)
    if (!known.has(ending.hash) && participantRows.find(tx.db, ending.participantId)?.retiredAt === null)
      ended += Number(END_ACCESS_HANDLERS[ending.type](tx, ending));
  return ended;
}

/** Ends access again for each type of event. Each function returns true if there was something to end. */
const END_ACCESS_HANDLERS: Record<EndedAccess["type"], (tx: WriteContext, ending: EndedAccess) => boolean> = {
  "token.replaced"(tx, { type, participantId }) {
    const hadToken = credentialRows.findBy(tx.db, "participantId", participantId) !== undefined;
    deleteParticipantCredentials(tx, participantId);
    recordEvent(tx, participantId, type, { reason: REAPPLIED_REASON });
    return hadToken;
  },
  "participant.signed_out"(tx, { type, participantId, id }) {
    if (!credentialRows.find(tx.db, id)) return false;
    credentialRows.delete(tx.db, id);
    recordEvent(tx, participantId, type, { reason: REAPPLIED_REASON, data: { signInId: id } });
    return true;
  },
  "participant.retired"(tx, { participantId }) {
    endAllAccess(tx, participantId, REAPPLIED_REASON);
    return true;
  },
  "grant.revoked"(tx, { id }) {
    const grant = grantRows.find(tx.db, id);
    if (!grant || revocationRows.findBy(tx.db, "grantId", id)) return false;
    revokeGrantAndClaims(tx, grant, REAPPLIED_REASON);
    return true;
  },
  "passkey.removed"(tx, { type, participantId, id }) {
    if (!listActivePasskeys(tx, participantId).some((key) => key.id === id)) return false;
    passkeyRows.update(tx.db, id, { endsAt: tx.now, lost: false });
    recordEvent(tx, participantId, type, { reason: REAPPLIED_REASON, data: { passkeyId: id } });
    return true;
  },
};
