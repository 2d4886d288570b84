import { passkeys } from "@/db/schema";
import {
  isValidPasskeyChallenge,
  createPasskeyRequestOptions,
  verifyPasskeyAssertion,
} from "@/lib/auth/passkeys";
import { sha256Hex } from "@/lib/auth/secrets";
import { DAY_SECONDS, type Instant } from "@/lib/domain/agenda/time";
import { isPersonInBrowser } from "@/lib/domain/auth/actor";
import type { FieldValues } from "@/lib/domain/history/event";
import { truncateToBytes } from "@/lib/domain/text";
import type { ReadContext, WriteContext } from "../context";
import { fail } from "../fail";
import { assertionRows, passkeyRows } from "../tables";

/**
 * How long passkeys keep working after they are reported lost. Anybody who is signed in can report a loss, so the real
 * holder needs time to notice and cancel it.
 */
export const PASSKEY_RECOVERY_SECONDS = DAY_SECONDS;

export type Passkey = typeof passkeys.$inferSelect;

/** A passkey signature that has been verified against one of the actor's passkeys. */
export type VerifiedPasskeyAssertion = Awaited<ReturnType<typeof verifyPasskeyAssertion<Passkey>>>;

export function listActivePasskeys({ db, now }: ReadContext, personId: string): Passkey[] {
  return passkeyRows
    .allBy(db, "participantId", personId)
    .filter(({ endsAt, lost }) => endsAt === null || (lost && now < endsAt));
}

export function lostPasskeysExpireAt(keys: Passkey[]): Instant | null {
  return keys.find(({ lost }) => lost)?.endsAt ?? null;
}

export function verifyActorAssertion(ctx: ReadContext, text: string): Promise<VerifiedPasskeyAssertion> {
  return verifyPasskeyAssertion(text, listActivePasskeys(ctx, ctx.actor.id), ctx.host.origin()).catch(
    (error: unknown) => refuseAssertion(`is not valid: ${truncateToBytes((error as Error).message, 200)}`),
  );
}

/**
 * Requires a passkey signature if the actor has a passkey, and returns how the action was authenticated. The first
 * attempt is refused with a challenge bound to the request and `subject`. The same request with the signed challenge
 * then succeeds, once.
 */
export function requirePasskey(tx: WriteContext, subject: FieldValues = {}): string {
  const { actor, request, trace } = tx;
  const keys = actor.kind === "person" ? listActivePasskeys(tx, actor.id) : [];
  if (keys.length === 0) return actor.credential?.kind ?? "system";
  if (trace.passkeyVerified) return "passkey";
  if (!request || !isPersonInBrowser(actor))
    fail("human_required", "That needs your passkey.", "Do it in the browser.");

  const { name: operation, input, assertion } = request;
  const statement = JSON.stringify({
    operation,
    subject,
    input: sha256Hex(JSON.stringify(input)),
    signIn: actor.credential?.id,
  });
  if (!assertion)
    fail(
      "human_required",
      "That needs your passkey.",
      "Send the same request again, with its answer as Docket-Assertion.",
      { facts: { passkey: createPasskeyRequestOptions(keys, statement, tx.now) } },
    );

  const { key, challenge, counter, response } = assertion;
  if (assertionRows.find(tx.db, challenge)) refuseAssertion("has been used");
  if (!keys.some(({ id }) => id === key.id)) refuseAssertion("is from a passkey that has ended");
  if (!isValidPasskeyChallenge(challenge, statement, tx.now))
    refuseAssertion("is too old, or was given for something else");

  const { correlationId, now } = tx;
  assertionRows.insert(tx.db, {
    id: challenge,
    passkeyId: key.id,
    correlationId,
    origin: tx.host.origin(),
    createdAt: now,
    statement,
    response,
  });
  passkeyRows.update(tx.db, key.id, { counter, lastUsedAt: now });
  trace.passkeyVerified = true;
  return "passkey";
}

function refuseAssertion(why: string): never {
  return fail("human_required", `The passkey's answer ${why}.`, "Look at it as it is now, and try again.");
}
