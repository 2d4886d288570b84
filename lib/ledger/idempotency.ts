import { and, eq, lt, sql } from "drizzle-orm";
import { cachedSelect, deleteRows } from "@/db/queries";
import { idempotencyKeys } from "@/db/schema";
import { sha256Hex } from "@/lib/auth/secrets";
import type { Operation } from "@/lib/contracts/operation";
import { type OperationName, operations } from "@/lib/contracts/operations";
import { addSeconds, DAY_SECONDS } from "@/lib/domain/agenda/time";
import type { ReadContext, WriteContext } from "./context";
import { fail, failField } from "./fail";

const MAX_KEY_LENGTH = 255;
const KEY_RETENTION_SECONDS = 8 * DAY_SECONDS;

const keyQuery = cachedSelect(
  idempotencyKeys,
  and(
    eq(idempotencyKeys.participantId, sql.placeholder("participantId")),
    eq(idempotencyKeys.key, sql.placeholder("key")),
  ),
);

interface IdempotentRequest {
  name: OperationName;
  /** The parsed input. Its keys are in the schema's order, so equal requests have the same digest. */
  input: unknown;
  idempotencyKey?: string | undefined;
}

interface StoredAnswer {
  value: unknown;
  change?: string;
}

export function isIdempotencyKeyUsed(
  { db, actor }: ReadContext,
  { idempotencyKey: key }: Pick<IdempotentRequest, "idempotencyKey">,
) {
  return key !== undefined && keyQuery(db).get({ participantId: actor.id, key }) !== undefined;
}

/** Runs the change at most once for each participant and idempotency key. A retry gets the stored response. */
export function runIdempotently(
  tx: WriteContext,
  { name, input, idempotencyKey: key }: IdempotentRequest,
  change: (tx: WriteContext) => StoredAnswer,
): StoredAnswer {
  const operation: Operation = operations[name];
  if (key === undefined || operation.roles === "public") return change(tx);
  if (key === "" || key.length > MAX_KEY_LENGTH)
    failField("Idempotency-Key", `An idempotency key has 1 to ${MAX_KEY_LENGTH} characters.`);

  const participantId = tx.actor.id;
  const requestDigest = sha256Hex(JSON.stringify([name, input]));
  const earlier = keyQuery(tx.db).get({ participantId, key });
  if (!earlier) {
    const answer = change(tx);
    const row = {
      participantId,
      key,
      requestDigest,
      createdAt: tx.now,
      answer: operation.showsOnce ? null : answer,
    };
    tx.db.insert(idempotencyKeys).values(row).run();
    return answer;
  }
  if (earlier.requestDigest !== requestDigest)
    fail(
      "idempotency_conflict",
      "You have used that key for a different request.",
      "Use a new key for each new request.",
    );
  return (
    earlier.answer ??
    fail(
      "idempotency_conflict",
      "That was done, and its answer held a secret that Docket does not keep.",
      "Ask for a new token or link.",
    )
  );
}

export function deleteOldIdempotencyKeys({ db, now }: WriteContext): number {
  return deleteRows(
    db,
    idempotencyKeys,
    lt(idempotencyKeys.createdAt, addSeconds(now, -KEY_RETENTION_SECONDS)),
  );
}
