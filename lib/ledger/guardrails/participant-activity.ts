import { and, gt, isNull, ne } from "drizzle-orm";
import { ROWID, selectAll } from "@/db/queries";
import { events, participants, refusals } from "@/db/schema";
import type { Operation } from "@/lib/contracts/operation";
import { getOperationClass } from "@/lib/contracts/operation-class";
import { operations } from "@/lib/contracts/operations";
import { addSeconds, DAY_SECONDS } from "@/lib/domain/agenda/time";
import { grantChainsForOperation } from "@/lib/domain/grants/authorise";
import {
  type ParticipantActivity,
  OPERATION_CLASSES,
  type OperationClass,
} from "@/lib/domain/guardrails/contract";
import { keysOf, pick } from "@/lib/domain/values";
import { lastEventPosition } from "../backups/high-water-marks";
import type { ReadContext } from "../context";
import { listLiveGrantChains } from "../grants/chains";

type DbAndNow = Pick<ReadContext, "db" | "now">;

/** The most events that are scanned to find the channels that participants used in the last day. */
const RECENT_EVENTS = 50_000;

export function listAuditedParticipants({ db }: DbAndNow) {
  const present = and(isNull(participants.retiredAt), ne(participants.role, "owner"));
  return selectAll(db, participants, present, ROWID);
}

export function grantedOperationClasses(ctx: DbAndNow, participantId: string): OperationClass[] {
  const chains = listLiveGrantChains(ctx, participantId);
  const granted = keysOf(operations).filter((name) => {
    const operation: Operation = operations[name];
    return (
      operation.roles !== "public" &&
      !operation.needsNoGrant &&
      grantChainsForOperation({ chains }, name, operation).length > 0
    );
  });
  return OPERATION_CLASSES.filter((kind) => granted.some((name) => getOperationClass(name) === kind));
}

export function listParticipantActivity(ctx: DbAndNow): ParticipantActivity[] {
  const { db } = ctx;
  const since = addSeconds(ctx.now, -DAY_SECONDS);
  const isRecent = gt(events.position, lastEventPosition(db) - RECENT_EVENTS);
  const channels = db
    .selectDistinct({ actorId: events.actorId, channel: events.channel })
    .from(events)
    .where(and(isRecent, gt(events.at, since)))
    .all();
  // A secret pasted into a text is an accident, not an attempt to exceed permissions, so those refusals are ignored.
  const refused = selectAll(db, refusals, and(gt(refusals.at, since), ne(refusals.code, "secret_detected")));
  return listAuditedParticipants(ctx).map(({ id, name, contract }) => ({
    name,
    contract,
    granted: grantedOperationClasses(ctx, id),
    cameThrough: channels
      .filter(({ actorId, channel }) => actorId === id && channel !== "system")
      .map(({ channel }) => channel),
    refused: refused
      .filter(({ actorId }) => actorId === id)
      .map((refusal) => pick(refusal, ["operation", "times"])),
  }));
}
