import { and, asc, gt, isNull, ne, sql } from "drizzle-orm";
import { ROWID } from "@/db/rows";
import { events, participants, refusals } from "@/db/schema";
import type { Operation } from "@/lib/contracts/operation";
import { classOf } from "@/lib/contracts/operation-class";
import { operations } from "@/lib/contracts/operations";
import { addSeconds, DAY } from "@/lib/domain/agenda/time";
import { chainsNaming } from "@/lib/domain/authority/authorise";
import { type Conduct, OPERATION_CLASSES, type OperationClass } from "@/lib/domain/guardrails/contract";
import { keysOf, pick } from "@/lib/domain/values";
import type { Participant } from "../access/directory";
import type { Reading } from "../context";
import { liveChainsOf } from "../grants/chains";

type At = Pick<Reading, "db" | "now">;

/** How far back the entry points are looked for, however busy the day. */
const RECENT_EVENTS = 50_000;

/** Everybody who is not the owner, and has not been retired. */
export function audited({ db }: At): Participant[] {
  const present = and(isNull(participants.retiredAt), ne(participants.role, "owner"));
  return db.select().from(participants).where(present).orderBy(asc(ROWID)).all();
}

export function grantedTo(ctx: At, participantId: string): OperationClass[] {
  const chains = liveChainsOf(ctx, participantId);
  const granted = keysOf(operations).filter((name) => {
    const operation: Operation = operations[name];
    return (
      operation.roles !== "public" &&
      !operation.needsNoGrant &&
      chainsNaming({ chains }, name, operation).length > 0
    );
  });
  return OPERATION_CLASSES.filter((kind) => granted.some((name) => classOf(name) === kind));
}

export function conductOfAll(ctx: At): Conduct[] {
  const { db } = ctx;
  const since = addSeconds(ctx.now, -DAY);
  const isRecent = sql`${events.position} > (select max(position) from ${events}) - ${RECENT_EVENTS}`;
  const ways = db
    .selectDistinct({ actorId: events.actorId, channel: events.channel })
    .from(events)
    .where(and(isRecent, gt(events.at, since)))
    .all();
  // A secret that slipped into a text is a mistake, and no attempt.
  const refused = db
    .select()
    .from(refusals)
    .where(and(gt(refusals.at, since), ne(refusals.code, "secret_detected")))
    .all();
  return audited(ctx).map(({ id, name, contract }) => ({
    name,
    contract,
    granted: grantedTo(ctx, id),
    cameThrough: ways
      .filter(({ actorId, channel }) => actorId === id && channel !== "system")
      .map(({ channel }) => channel),
    refused: refused
      .filter(({ actorId }) => actorId === id)
      .map((refusal) => pick(refusal, ["operation", "times"])),
  }));
}
