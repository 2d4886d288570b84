import type { Presented } from "@/lib/auth/presented";
import type { Operation } from "@/lib/contracts/operation";
import { type OperationName, operations, type Result } from "@/lib/contracts/operations";
import { parseInput } from "@/lib/contracts/parse";
import { type Instant, secondsBetween } from "@/lib/domain/agenda/time";
import { SYSTEM } from "@/lib/domain/authority/actor";
import { checkNoSecret } from "@/lib/domain/authority/secrets";
import { accept, fail, must, type Refusal, refusalIn, refuseField } from "@/lib/domain/decision";
import { isReversible } from "@/lib/domain/history/undo";
import { authenticate, keepSignedIn } from "./access/authenticate";
import { isWorthRecording, recordRefusal } from "./access/refusals";
import { actingAs, type Reading, type Trace } from "./context";
import { admitTo, authorise } from "./grants/authorise";
import { tally } from "./guardrails/metrics";
import { handlers } from "./handlers";
import { isRepeat, once } from "./idempotency";
import { anyLeaseRunOut } from "./leases/expire-leases";
import { type Ledger, reading } from "./ledger";
import { readAssertion } from "./passkeys/require";
import { write } from "./write";

export interface Call<N extends OperationName = OperationName> {
  name: N;
  /** `system` is for Docket's own start-up; no request can present it. */
  credential: Presented | "system" | undefined;
  /** The parts of the input that are in the path. */
  params?: Record<string, string>;
  /** Not called until the caller has been let in. */
  readInput: () => unknown;
  idempotencyKey?: string | undefined;
  /** The id of the grant that the caller says it relies on. */
  grantId?: string | undefined;
  assertion?: string | undefined;
  /** Aborted when the caller hangs up. */
  signal?: AbortSignal;
}

export type Answer<N extends OperationName = OperationName> = Result<N> & Pick<Trace, "session">;

/** The one road: every read and write, from every front end, goes through here. */
export async function execute<N extends OperationName>(ledger: Ledger, call: Call<N>): Promise<Answer<N>> {
  const answer = await attempt(ledger, call);
  if (!answer.ok && isWorthRecording(answer.refusal)) noteRefusal(ledger, call, answer.refusal);
  if (!answer.ok && answer.refusal.code === "claim_conflict")
    inPassing(ledger, (ctx) => tally(ctx, "claimConflicts"));
  return answer;
}

async function attempt<N extends OperationName>(ledger: Ledger, call: Call<N>): Promise<Answer<N>> {
  const operation: Operation = operations[call.name];
  const handler = handlers[call.name];
  try {
    const admitted = admit(ledger, call, ledger.clock());
    if (typeof handler !== "function") must(ledger.countWrite(admitted));
    const input = must(parseInput(operation.input, await call.readInput())) as never;

    if (typeof handler !== "function" && !operation.masksSecrets)
      must(checkNoSecret(input, operation.mayHoldSecret));

    // Nothing is awaited between the last look and the write, so of many waiters only the one with work goes on.
    const deadline = performance.now() + 1000 * (handler.wait?.seconds(input) ?? 0);
    for (let ms; (ms = idleFor(ledger, call, input, deadline)) > 0;)
      must(await ledger.sleep(ms, call.signal));
    if (handler.wait && call.signal?.aborted) fail(refuseField("", "The caller hung up.", "Call again."));

    if (typeof handler === "function")
      return accept(
        await handler(settle(ledger, handler.wait ? admit(ledger, call, ledger.clock()) : admitted), input),
      );

    // What is done outside the ledger is not begun if it could not be recorded.
    must(ledger.faults.checkWritable());
    // A repeat gets the first answer, whatever has become of the things that it named.
    const isNew = (handler.inspect ?? call.assertion) && !isRepeat(admitted, call);
    const assertion = isNew && call.assertion ? await readAssertion(admitted, call.assertion) : undefined;
    const seen =
      isNew && handler.inspect
        ? await handler.inspect(authorise(settle(ledger, admitted), call.name, input), input)
        : undefined;
    const answer = write(ledger, (tx) => {
      // Reading the body took time, in which the credential or the grant may have been revoked.
      const { actor } = admit(ledger, call, tx.now);
      const request = { name: call.name, input, assertion };
      return once(actingAs({ ...tx, request }, actor), { ...call, input }, (asActor) => {
        keepSignedIn(asActor);
        const value = handler.run(authorise(asActor, call.name, input), input, seen);
        return isReversible(tx.trace.events) ? { value, change: tx.correlationId } : { value };
      });
    });
    if (!answer.ok || !(handler.awaitsOutbox ?? handler.finish)) return answer as Answer<N>;
    await ledger.runOutbox(handler.hasSequel?.(input) ? "gather" : "write");
    return {
      ...answer,
      value: handler.finish?.(admitted, answer.value as never, input) ?? answer.value,
    } as Answer<N>;
  } catch (error) {
    return { ok: false, refusal: refusalIn(error) ?? ledger.faults.explain(error) };
  }
}

function admit(ledger: Ledger, { name, credential, grantId, params = {} }: Call, now: Instant): Reading {
  const operation: Operation = operations[name];
  if (credential === "system" || operation.roles === "public") return reading(ledger, SYSTEM, now);

  const actor = must(authenticate(ledger.db, credential, operation.method !== "GET", now));
  const admitted = admitTo(actor, name, grantId);
  const handler = handlers[name];
  if (!admitted.ok && typeof handler !== "function")
    must(handler.explainDenial?.(reading(ledger, actor, now), params) ?? admitted);
  return reading(ledger, must(admitted), now);
}

/** Somebody who only opens a page before signing in has tried nothing. */
function noteRefusal(ledger: Ledger, { name, credential }: Call, refusal: Refusal): void {
  if (
    credential === "system" ||
    (operations[name].method === "GET" && credential?.kind !== "bearer" && refusal.code === "unauthenticated")
  )
    return;
  inPassing(ledger, (ctx) => {
    const actor = authenticate(ledger.db, credential, false, ctx.now);
    recordRefusal(ctx, actor.ok ? actor.value.id : null, name, refusal);
  });
}

/** The refusal stands, whether or not its note can be written. */
function inPassing(ledger: Ledger, note: (ctx: Reading) => void): void {
  if (!ledger.db.$client.open || !ledger.faults.checkWritable().ok) return;
  try {
    note(reading(ledger, SYSTEM, ledger.clock()));
  } catch (error) {
    ledger.faults.explain(error);
  }
}

/** How long a waiting call should sleep before it looks again. */
function idleFor(ledger: Ledger, call: Call, input: never, deadline: number): number {
  const handler = handlers[call.name];
  const left = deadline - performance.now();
  if (left <= 0 || call.signal?.aborted) return 0;
  const ctx = settle(ledger, admit(ledger, call, ledger.clock()));
  const idle = isRepeat(ctx, call) ? undefined : handler.wait?.idleUntil(ctx, input);
  if (!idle) return 0;
  return idle.at === undefined ? left : Math.min(left, 1000 * secondsBetween(ctx.now, idle.at) + 1);
}

/** A reader must not see a lease as live past its end. */
function settle(ledger: Ledger, ctx: Reading): Reading {
  ctx.jot(() => {
    keepSignedIn(ctx);
    if (anyLeaseRunOut(ctx)) write(ledger, () => ({}));
  });
  return ctx;
}
