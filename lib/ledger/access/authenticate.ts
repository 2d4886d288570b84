import { eq, sql } from "drizzle-orm";
import { type Db, prepared } from "@/db/rows";
import { credentials, participants } from "@/db/schema";
import type { Presented } from "@/lib/auth/presented";
import { digest } from "@/lib/auth/secrets";
import { addSeconds, DAY, HOUR, type Instant, secondsBetween } from "@/lib/domain/agenda/time";
import type { Actor, CredentialKind } from "@/lib/domain/authority/actor";
import { sightThrough } from "@/lib/domain/authority/authorise";
import { accept, type Decision, refuse } from "@/lib/domain/decision";
import type { Reading } from "../context";
import { liveChainsOf } from "../grants/chains";
import { credentialRows } from "../tables";

export const SIGN_IN_SECONDS = 30 * DAY;

const SIGN_IN_AGAIN = "Sign in with a new link from `docket login`.";
const ACCEPTED_AS: Record<Presented["kind"] | "link", CredentialKind[]> = {
  bearer: ["token", "owner_key"],
  cookie: ["session"],
  link: ["code"],
};

const select = prepared((db) =>
  db
    .select({
      credential: {
        id: credentials.id,
        kind: credentials.kind,
        proofDigest: credentials.proofDigest,
        expiresAt: credentials.expiresAt,
      },
      participant: {
        id: participants.id,
        name: participants.name,
        kind: participants.kind,
        role: participants.role,
        paused: participants.paused,
      },
    })
    .from(credentials)
    .innerJoin(participants, eq(participants.id, credentials.participantId))
    .where(eq(credentials.secretDigest, sql.placeholder("digest")))
    .prepare(),
);

export function authenticate(
  db: Db,
  presented: Presented | undefined,
  writes: boolean,
  now: Instant,
): Decision<Actor> {
  if (!presented) {
    return refuse(
      "unauthenticated",
      "This needs a credential.",
      'Agents send "Authorization: Bearer TOKEN". People sign in with a link from `docket login`.',
    );
  }
  const found = bearerOf(db, presented.kind, presented.secret, now);
  if (presented.kind === "bearer") {
    return found
      ? accept({ ...found.actor, credential: { ...found.actor.credential, channel: presented.channel } })
      : refuse("unauthenticated", "That token is not valid.", "Ask the owner for a new one, from Settings.");
  }
  if (!found) return refuse("unauthenticated", "This sign-in has ended.", SIGN_IN_AGAIN);
  // Every port of localhost is sent the cookie, but only this origin holds the proof.
  if (writes && digest(presented.proof ?? "") !== found.proofDigest) {
    return refuse(
      "unauthenticated",
      "A change needs the sign-in's proof as well as its cookie.",
      `Send it as Docket-Proof. ${SIGN_IN_AGAIN}`,
    );
  }
  return accept(found.actor);
}

export function bearerOf(db: Db, offeredAs: keyof typeof ACCEPTED_AS, secret: string, now: Instant) {
  const row = select(db).get({ digest: digest(secret) });
  if (!row) return undefined;
  const { id, kind, expiresAt, proofDigest } = row.credential;
  if (!ACCEPTED_AS[offeredAs].includes(kind) || (expiresAt !== null && now >= expiresAt)) return undefined;
  const chains = liveChainsOf({ db, now }, row.participant.id);
  // It can do nothing until one of its grants has been chosen for the request.
  const unproven = { grant: null, maxRisk: "low", maxSensitivity: "normal" } as const;
  const actor = {
    ...row.participant,
    ...unproven,
    chains,
    sight: sightThrough(chains),
    credential: { id, kind },
  } satisfies Actor;
  return { actor, proofDigest };
}

/** A sign-in ends after disuse. Noting its use once an hour keeps reads from writing. */
export function keepSignedIn({ db, actor: { credential }, now }: Reading): void {
  if (
    credential?.kind !== "session" ||
    secondsBetween(credentialRows.get(db, credential.id).lastUsedAt, now) < HOUR
  )
    return;
  credentialRows.update(db, credential.id, { lastUsedAt: now, expiresAt: addSeconds(now, SIGN_IN_SECONDS) });
}
