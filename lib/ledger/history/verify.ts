import type { Database } from "better-sqlite3";
import type { Db } from "@/db/rows";
import { assertions } from "@/db/schema";
import { isChallengeFor, verifyAssertion } from "@/lib/auth/passkeys";
import type { BackupState, Heads } from "@/lib/domain/keeping/state";
import { passkeyRows } from "../tables";
import { MOST_PROBLEMS, verifyChain } from "./verify-chain";

export interface Verification {
  heads: Heads;
  events: number;
  assertions: number;
  problems: string[];
}

/** Works the hash chain and every passkey signature out again. It needs no server, and writes nothing. */
export async function verifyHistory(db: Db, recorded: BackupState["heads"]): Promise<Verification> {
  const chain = verifyChain(db, recorded);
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
  return {
    heads: chain.heads,
    events: chain.events,
    assertions: signed.length,
    problems: problems.slice(0, MOST_PROBLEMS),
  };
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
