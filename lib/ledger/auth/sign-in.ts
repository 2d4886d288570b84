import { and, desc, eq, gt } from "drizzle-orm";
import { credentials, events } from "@/db/schema";
import { generateSecret } from "@/lib/auth/secrets";
import { operations } from "@/lib/contracts/operations";
import { meView, signInView } from "@/lib/contracts/views/people";
import { addSeconds } from "@/lib/domain/agenda/time";
import type { Actor } from "@/lib/domain/auth/actor";
import { grantChainsForOperation, visibilityFromGrants } from "@/lib/domain/grants/authorise";
import { maxSensitivityOnAllCards } from "@/lib/domain/grants/visibility";
import { throwRefusal, throwNotFound, refuse, refuseField } from "@/lib/domain/decision";
import { keysOf } from "@/lib/domain/values";
import type { CommandHandler, QueryHandler, ReadContext, WriteContext } from "../context";
import { transferAlertsToNewSignIn, raiseSecurityAlert } from "../guardrails/findings";
import { recordEvent } from "../history/record";
import { paginateArray } from "../paging";
import { lostPasskeysExpireAt, listActivePasskeys, requirePasskey } from "../passkeys/require";
import { pickViewFields, getParticipantSummary } from "../views";
import { authenticate, findActorBySecret, SIGN_IN_LIFETIME_SECONDS } from "./authenticate";
import { deleteCredential, issueCredential, SIGN_IN_LINK_SECONDS } from "./credentials";
import { findOwner, findParticipant } from "./find-participant";

export const createSignInLink: CommandHandler<"createSignInLink"> = {
  run(tx, { name }) {
    const person = name === undefined ? findOwner(tx) : findParticipant(tx, name);
    if (person.kind !== "person")
      throwRefusal(
        refuseField(
          "name",
          `${person.name} is an agent, and agents do not sign in.`,
          "An agent uses its token.",
        ),
      );
    // A person with no passkey could approve work with this link alone, so making the link needs the caller's passkey.
    if (person.id !== tx.actor.id && listActivePasskeys(tx, person.id).length === 0) requirePasskey(tx);
    const code = issueCredential(tx, person.id, "code", { seconds: SIGN_IN_LINK_SECONDS }).secret;
    recordEvent(tx, person.id, "participant.invited");
    // The code goes in the URL fragment, which browsers never send to a server or include in a Referer header.
    return {
      url: `${tx.host.origin()}/sign-in#${code}`,
      code,
      expiresAt: addSeconds(tx.now, SIGN_IN_LINK_SECONDS),
    };
  },
};

export const signIn: CommandHandler<"signIn"> = {
  run(anonymous, { code }) {
    const actor = findActorBySecret(anonymous.db, "link", code, anonymous.now)?.actor;
    if (!actor)
      throwRefusal(
        refuse(
          "unauthenticated",
          "That sign-in link has been used, has run out, or is not complete.",
          "Get a new one with `docket login`.",
        ),
      );
    deleteCredential(anonymous, actor.credential.id);

    const proof = generateSecret("proof");
    const session = issueCredential(anonymous, actor.id, "session", {
      seconds: SIGN_IN_LIFETIME_SECONDS,
      proof,
    });
    const tx = {
      ...anonymous,
      actor: { ...actor, credential: { id: session.id, kind: "session" as const } },
    };
    const earlier = findBrowserSignIn(anonymous);
    if (earlier?.id === actor.id) transferAlertsToNewSignIn(tx, earlier);
    // The owner's very first sign-in raises no alert, because there is no other browser to warn.
    else if (actor.role !== "owner" || hasSignedInBefore(tx)) raiseSecurityAlert(tx, "new_sign_in", actor.id);
    recordEvent(tx, actor.id, "participant.signed_in", { data: { signInId: session.id } });
    tx.trace.session = session.secret;
    return { proof };
  },
};

/**
 * Returns the actor that this browser is already signed in as, if any. Each start of Docket opens a new sign-in link,
 * usually in such a browser, and that should not raise an alert.
 */
function findBrowserSignIn({ db, now, request }: WriteContext): Actor | undefined {
  const presented = request?.credential;
  if (presented === "system" || presented?.kind !== "cookie") return undefined;
  const found = authenticate(db, presented, now);
  return found.ok ? found.value : undefined;
}

function hasSignedInBefore({ db, actor }: ReadContext): boolean {
  const earlier = and(eq(events.stream, actor.id), eq(events.type, "participant.signed_in"));
  return db.select({ at: events.at }).from(events).where(earlier).get() !== undefined;
}

export const getMe: QueryHandler<"getMe"> = (ctx) => {
  const { actor } = ctx;
  const held = actor.chains.map(([grant]) => grant);
  const keys = actor.kind === "person" ? listActivePasskeys(ctx, actor.id) : [];
  return pickViewFields(meView, {
    ...actor,
    actions: keysOf(operations).filter(
      (name) =>
        operations[name].needsNoGrant ?? grantChainsForOperation(actor, name, operations[name]).length > 0,
    ),
    maxSensitivity: maxSensitivityOnAllCards(
      visibilityFromGrants(grantChainsForOperation(actor, "listEvents", operations.listEvents)),
    ),
    mayDelegate: held.some(({ depth }) => depth > 0),
    hasPasskey: keys.length > 0,
    passkeysEndAt: lostPasskeysExpireAt(keys),
  });
};

export const listSignIns: QueryHandler<"listSignIns"> = (ctx, paging) =>
  paginateArray(listVisibleSignIns(ctx), paging);

export const endSignIn: CommandHandler<"endSignIn"> = {
  run(tx, { id }) {
    const ended = listVisibleSignIns(tx).find((session) => session.id === id) ?? throwNotFound("sign-in", id);
    deleteCredential(tx, id);
    recordEvent(tx, ended.person.id, "participant.signed_out", { data: { signInId: id } });
    return ended;
  },
};

function listVisibleSignIns(ctx: ReadContext) {
  const { db, actor, now } = ctx;
  const own = actor.role === "owner" ? undefined : eq(credentials.participantId, actor.id);
  return db
    .select()
    .from(credentials)
    .where(and(eq(credentials.kind, "session"), gt(credentials.expiresAt, now), own))
    .orderBy(desc(credentials.createdAt))
    .all()
    .map((session) =>
      pickViewFields(signInView, {
        ...session,
        person: getParticipantSummary(ctx, session.participantId),
        current: session.id === actor.credential?.id,
      }),
    );
}
