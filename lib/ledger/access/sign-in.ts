import { and, desc, eq, gt } from "drizzle-orm";
import { credentials, events } from "@/db/schema";
import { newSecret } from "@/lib/auth/secrets";
import { operations } from "@/lib/contracts/operations";
import { meView, signInView } from "@/lib/contracts/views/people";
import { addSeconds, MINUTE } from "@/lib/domain/agenda/time";
import { chainsNaming, sightThrough } from "@/lib/domain/authority/authorise";
import { seenEverywhere } from "@/lib/domain/authority/sight";
import { fail, notFound, refuse, refuseField } from "@/lib/domain/decision";
import { keysOf } from "@/lib/domain/values";
import type { Command, Query, Reading } from "../context";
import { raiseFinding } from "../guardrails/findings";
import { record } from "../history/record";
import { pageOfAll } from "../paging";
import { passkeysEndAt, passkeysOf, requirePasskey } from "../passkeys/require";
import { project, who } from "../views";
import { bearerOf, SIGN_IN_SECONDS } from "./authenticate";
import { endCredential, issueCredential } from "./credentials";
import { findOwner, findParticipant } from "./directory";

const LINK_SECONDS = 10 * MINUTE;

export const createSignInLink: Command<"createSignInLink"> = {
  run(tx, { name }) {
    const person = name === undefined ? findOwner(tx) : findParticipant(tx, name);
    if (person.kind !== "person")
      fail(
        refuseField(
          "name",
          `${person.name} is an agent, and agents do not sign in.`,
          "An agent uses its token.",
        ),
      );
    // Somebody who has no passkey could approve with this link alone.
    if (person.id !== tx.actor.id && passkeysOf(tx, person.id).length === 0) requirePasskey(tx);
    const code = issueCredential(tx, person.id, "code", { seconds: LINK_SECONDS }).secret;
    record(tx, person.id, "participant.invited");
    // The code is in the fragment, which browsers send to no server and put in no Referer.
    return { url: `${tx.host.origin()}/sign-in#${code}`, code, expiresAt: addSeconds(tx.now, LINK_SECONDS) };
  },
};

export const signIn: Command<"signIn"> = {
  run(anonymous, { code }) {
    const actor = bearerOf(anonymous.db, "link", code, anonymous.now)?.actor;
    if (!actor)
      fail(
        refuse(
          "unauthenticated",
          "That sign-in link has been used, has run out, or is not complete.",
          "Get a new one with `docket login`.",
        ),
      );
    endCredential(anonymous, actor.credential.id);

    const proof = newSecret("proof");
    const session = issueCredential(anonymous, actor.id, "session", { seconds: SIGN_IN_SECONDS, proof });
    const tx = {
      ...anonymous,
      actor: { ...actor, credential: { id: session.id, kind: "session" as const } },
    };
    // The owner's very first sign-in has nobody to warn.
    if (actor.role !== "owner" || hasSignedIn(tx)) raiseFinding(tx, "new_sign_in", actor.id);
    record(tx, actor.id, "participant.signed_in", { data: { signInId: session.id } });
    tx.trace.session = session.secret;
    return { proof };
  },
};

function hasSignedIn({ db, actor }: Reading): boolean {
  const earlier = and(eq(events.stream, actor.id), eq(events.type, "participant.signed_in"));
  return db.select({ at: events.at }).from(events).where(earlier).get() !== undefined;
}

export const getMe: Query<"getMe"> = (ctx) => {
  const { actor } = ctx;
  const held = actor.chains.map(([grant]) => grant);
  const keys = actor.kind === "person" ? passkeysOf(ctx, actor.id) : [];
  return project(meView, {
    ...actor,
    actions: keysOf(operations).filter(
      (name) => operations[name].needsNoGrant ?? chainsNaming(actor, name, operations[name]).length > 0,
    ),
    maxSensitivity: seenEverywhere(sightThrough(chainsNaming(actor, "listEvents", operations.listEvents))),
    mayDelegate: held.some(({ depth }) => depth > 0),
    hasPasskey: keys.length > 0,
    passkeysEndAt: passkeysEndAt(keys),
  });
};

export const listSignIns: Query<"listSignIns"> = (ctx, paging) => pageOfAll(signIns(ctx), paging);

export const endSignIn: Command<"endSignIn"> = {
  run(tx, { id }) {
    const ended = signIns(tx).find((session) => session.id === id) ?? notFound("sign-in", id);
    endCredential(tx, id);
    record(tx, ended.person.id, "participant.signed_out", { data: { signInId: id } });
    return ended;
  },
};

function signIns(ctx: Reading) {
  const { db, actor, now } = ctx;
  const own = actor.role === "owner" ? undefined : eq(credentials.participantId, actor.id);
  return db
    .select()
    .from(credentials)
    .where(and(eq(credentials.kind, "session"), gt(credentials.expiresAt, now), own))
    .orderBy(desc(credentials.createdAt))
    .all()
    .map((session) =>
      project(signInView, {
        ...session,
        person: who(ctx, session.participantId),
        current: session.id === actor.credential?.id,
      }),
    );
}
