import type { Database } from "better-sqlite3";
import { asc, gt } from "drizzle-orm";
import type { Db } from "@/db/rows";
import { assertions, events } from "@/db/schema";
import { isChallengeFor, verifyAssertion } from "@/lib/auth/passkeys";
import { digest } from "@/lib/auth/secrets";
import { passkeyRows } from "../tables";
import { hashOf, payloadOf } from "./record";

export interface Verification {
  events: number;
  assertions: number;
  problems: string[];
}

const MOST_PROBLEMS = 100;

/** Works the hash chain and every passkey signature out again. It needs no server, and writes nothing. */
export async function verifyHistory(db: Db): Promise<Verification> {
  const chain = verifyChain(db);
  const signed = db.select().from(assertions).all();
  const problems = [...chain.problems, ...unsignedApprovals(db.$client)];

  for (const { id, passkeyId, origin, createdAt, statement, response } of signed) {
    const key = { ...passkeyRows.get(db, passkeyId), counter: 0 };
    const checked = await verifyAssertion(response, [key], origin).catch(() => undefined);
    if (
      checked?.challenge !== id ||
      !isChallengeFor(id, statement, createdAt) ||
      chain.keys.get(passkeyId) !== key.publicKey
    )
      problems.push(`The passkey's signature of ${createdAt} is not for what is stored with it.`);
  }
  return { events: chain.events, assertions: signed.length, problems: problems.slice(0, MOST_PROBLEMS) };
}

function verifyChain(db: Db) {
  const heads = new Map<string, { sequence: number; hash: string }>();
  const keys = new Map<unknown, unknown>();
  /** Payloads that no longer have their first digest, until an erasure vouches for them. */
  const altered = new Map<number, string>();
  const problems: string[] = [];
  let [count, last] = [0, 0];

  for (const event of everyEvent(db)) {
    const { position, stream, sequence, type, payload } = event;
    const head = heads.get(stream);
    if (position !== last + 1) problems.push(`An event is missing before event ${position}.`);
    else if (
      sequence !== (head?.sequence ?? 0) + 1 ||
      event.previousHash !== (head?.hash ?? null) ||
      event.hash !== hashOf(event)
    )
      problems.push(`Event ${position} does not follow from the one before it in ${stream}.`);

    const present = digest(payload);
    if (present !== event.payloadDigest) altered.set(position, present);
    if (type === "passkey.enrolled")
      keys.set(payloadOf(event).data?.passkeyId, payloadOf(event).data?.publicKey);
    if (type === "text.erased")
      for (const [place, vouched] of Object.entries(payloadOf(event).data?.digests ?? {}))
        if (altered.get(Number(place)) === vouched) altered.delete(Number(place));

    heads.set(stream, { sequence, hash: event.hash });
    [count, last] = [count + 1, position];
  }
  for (const position of altered.keys()) problems.push(`What event ${position} says has been changed.`);
  return { events: count, keys, problems };
}

function* everyEvent(db: Db) {
  for (let after = 0; ;) {
    const batch = db
      .select()
      .from(events)
      .where(gt(events.position, after))
      .orderBy(asc(events.position))
      .limit(1000)
      .all();
    const last = batch.at(-1);
    if (!last) return;
    yield* batch;
    after = last.position;
  }
}

/** Approvals that say they were signed, or were given while their person had a passkey, and have no signature. */
function unsignedApprovals(sqlite: Database): string[] {
  const query = `
    with approvals as (
      select r.id, r.submission_id as subject, r.reviewer_id as person, r.created_at as at, r.authenticated_by as how
      from reviews r join submissions s on s.id = r.submission_id join claims c on c.id = s.claim_id
      where r.decision = 'approve' and c.policy ->> 'reviewGate' like 'human%'
      union all
      select id, id, decided_by, decided_at, authenticated_by from effects where expires_at is not null and grant_id is null),
    signed as materialized (
      select participant_id as person, statement ->> '$.subject.approves' as subject
      from assertions join passkeys on passkeys.id = passkey_id)
    select id from approvals a
    where (how = 'passkey' or exists (
        select 1 from passkeys where participant_id = a.person and created_at < a.at and coalesce(ends_at > a.at, 1)))
      and not exists (select 1 from signed where signed.person = a.person and signed.subject = a.subject)`;
  return sqlite
    .prepare<[], string>(query)
    .pluck()
    .all()
    .map((id) => `The approval ${id} lacks its passkey's signature.`);
}
