import { createHash } from "node:crypto";
import { asc, gt, sql } from "drizzle-orm";
import { type Db, prepared, rowCount } from "@/db/rows";
import { events } from "@/db/schema";
import { digest } from "@/lib/auth/secrets";
import type { Instant } from "@/lib/domain/agenda/time";
import type { Payload } from "@/lib/domain/history/event";
import type { Heads } from "@/lib/domain/keeping/state";
import { hashOf, payloadOf } from "./record";

export const MOST_PROBLEMS = 100;

interface Checked {
  heads: Heads;
  events: number;
  problems: string[];
  /** Each passkey's public key, as it was enrolled. */
  keys: Map<unknown, unknown>;
}

/** One pass over the history. `recorded` is how it stood at the last backup. */
export function verifyChain(db: Db, recorded: (Heads & { at: Instant }) | undefined): Checked {
  const streams = new Map<string, { sequence: number; hash: string; state: unknown }>();
  const keys = new Map<unknown, unknown>();
  /** Payloads that no longer have their first digest, until an erasure vouches for them. */
  const altered = new Map<number, { digest: string; stream: string }>();
  const wrong: [position: number, problem: string][] = [];
  const note = (position: number, problem: () => string) =>
    wrong.length < MOST_PROBLEMS && wrong.push([position, problem()]);
  const all = createHash("sha256");
  let [count, last] = [0, 0];

  for (const event of everyEvent(db)) {
    const { position, stream, sequence, type, payload } = event;
    const head = streams.get(stream);
    if (position !== last + 1) note(position - 1, () => `An event is missing before event ${position}.`);
    else if (
      sequence !== (head?.sequence ?? 0) + 1 ||
      event.previousHash !== (head?.hash ?? null) ||
      event.hash !== hashOf(event)
    )
      note(
        position,
        () => `Event ${position} does not follow from the one before it in ${nameOfStream(db, stream)}.`,
      );
    const present = digest(payload);
    if (present !== event.payloadDigest) altered.set(position, { digest: present, stream });
    // Most events are about none of this, and parsing them all would double the time.
    const { after, data } = /"(status|lane|publicKey|digests)"/.test(payload) ? saidIn(event) : {};
    if (type === "passkey.enrolled") keys.set(data?.passkeyId, data?.publicKey);
    if (type === "text.erased")
      for (const [place, vouched] of Object.entries(data?.digests ?? {}))
        if (altered.get(Number(place))?.digest === vouched) altered.delete(Number(place));
    all.update(event.hash);
    if (position === recorded?.position && all.copy().digest("hex") !== recorded.digest)
      note(
        position + 0.5,
        () => `The history up to event ${position} is not the one that was backed up at ${recorded.at}.`,
      );
    streams.set(stream, { sequence, hash: event.hash, state: after?.status ?? after?.lane ?? head?.state });
    [count, last] = [count + 1, position];
  }

  for (const [position, { stream }] of [...altered].slice(0, MOST_PROBLEMS))
    wrong.push([position, `What event ${position} says about ${nameOfStream(db, stream)} has been changed.`]);
  if (recorded && last < recorded.position)
    wrong.push([
      last + 1,
      `The history ends at event ${last}, and had reached ${recorded.position} when it was backed up at ${recorded.at}.`,
    ]);
  const problems = wrong.sort(([a], [b]) => a - b).map(([, problem]) => problem);

  const cards = db.$client.prepare<[], { id: string; ref: string; state: string }>(
    "select id, 'T-' || number as ref, status as state from tasks union all select id, 'C-' || number, lane from cases",
  );
  for (const { id, ref, state } of cards.iterate()) {
    const left = streams.get(id)?.state;
    if (left !== state && problems.length < MOST_PROBLEMS)
      problems.push(
        typeof left === "string"
          ? `${ref} is ${state}, and its last event left it ${left}.`
          : `${ref} has no history.`,
      );
    streams.delete(id);
  }
  for (const stream of streams.keys())
    if (/^(task|case)_/.test(stream) && problems.length < MOST_PROBLEMS)
      problems.push(`The card ${stream} has a history, and is gone.`);
  return { heads: { position: last, digest: all.digest("hex") }, events: count, keys, problems };
}

/** A payload that has been damaged is reported by its digest. */
function saidIn(event: typeof events.$inferSelect): Payload {
  try {
    return payloadOf(event);
  } catch {
    return {};
  }
}

function nameOfStream({ $client: sqlite }: Db, stream: string): string {
  const ref = sqlite.prepare<[string, string], string>(
    "select 'T-' || number from tasks where id = ? union all select 'C-' || number from cases where id = ?",
  );
  return ref.pluck().get(stream, stream) ?? stream;
}

const eventsAfter = prepared((db) =>
  db
    .select()
    .from(events)
    .where(gt(events.position, sql.placeholder("after")))
    .orderBy(asc(events.position))
    .limit(rowCount(200))
    .prepare(),
);

function* everyEvent(db: Db) {
  for (let after = 0; ;) {
    const batch = eventsAfter(db).all({ after });
    const last = batch.at(-1);
    if (!last) return;
    yield* batch;
    after = last.position;
  }
}
