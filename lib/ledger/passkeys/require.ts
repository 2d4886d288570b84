import { passkeys } from "@/db/schema";
import { isChallengeFor, requestOptions, verifyAssertion } from "@/lib/auth/passkeys";
import { digest } from "@/lib/auth/secrets";
import type { Instant } from "@/lib/domain/agenda/time";
import { isInBrowser } from "@/lib/domain/authority/actor";
import { fail, refuse } from "@/lib/domain/decision";
import type { Fields } from "@/lib/domain/history/event";
import { clip } from "@/lib/domain/text";
import type { Reading, Writing } from "../context";
import { assertionRows, passkeyRows } from "../tables";

export type Passkey = typeof passkeys.$inferSelect;

/** A signature that is known to be the actor's. */
export type Assertion = Awaited<ReturnType<typeof verifyAssertion<Passkey>>>;

export function passkeysOf({ db, now }: Reading, personId: string): Passkey[] {
  return passkeyRows
    .allBy(db, "participantId", personId)
    .filter(({ endsAt }) => endsAt === null || now < endsAt);
}

export function passkeysEndAt(keys: Passkey[]): Instant | null {
  return keys.find(({ lost }) => lost)?.endsAt ?? null;
}

export function readAssertion(ctx: Reading, text: string): Promise<Assertion> {
  return verifyAssertion(text, passkeysOf(ctx, ctx.actor.id), ctx.host.origin()).catch((error: unknown) =>
    refuseAssertion(`is not valid: ${clip((error as Error).message, 200)}`),
  );
}

/**
 * Holds a person who has a passkey to it, and says how the act was authenticated. The first try is refused
 * with a challenge for this request and this subject; the same request with the answer goes through, once.
 */
export function requirePasskey(tx: Writing, subject: Fields = {}): string {
  const { actor, request, trace } = tx;
  const keys = actor.kind === "person" ? passkeysOf(tx, actor.id) : [];
  if (keys.length === 0) return actor.credential?.kind ?? "system";
  if (trace.confirmed) return "passkey";
  if (!request || !isInBrowser(actor))
    fail(refuse("human_required", "That needs your passkey.", "Do it in the browser."));

  const { name: operation, input, assertion } = request;
  const statement = JSON.stringify({
    operation,
    subject,
    input: digest(JSON.stringify(input)),
    signIn: actor.credential?.id,
  });
  if (!assertion)
    fail(
      refuse(
        "human_required",
        "That needs your passkey.",
        "Send the same request again, with its answer as Docket-Assertion.",
        {
          facts: { passkey: requestOptions(keys, statement, tx.now) },
        },
      ),
    );

  const { key, challenge, counter, response } = assertion;
  if (assertionRows.findBy(tx.db, "id", challenge)) refuseAssertion("has been used");
  if (!keys.some(({ id }) => id === key.id)) refuseAssertion("is from a passkey that has ended");
  if (!isChallengeFor(challenge, statement, tx.now))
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
  trace.confirmed = true;
  return "passkey";
}

function refuseAssertion(why: string): never {
  return fail(
    refuse("human_required", `The passkey's answer ${why}.`, "Look at it as it is now, and try again."),
  );
}
