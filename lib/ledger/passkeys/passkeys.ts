import { asc, eq } from "drizzle-orm";
import { ROWID } from "@/db/rows";
import { passkeys } from "@/db/schema";
import { creationOptions, type Key, verifyCreation } from "@/lib/auth/passkeys";
import { type PasskeyView, passkeyView } from "@/lib/contracts/views/authority";
import { addSeconds, DAY } from "@/lib/domain/agenda/time";
import { isInBrowser } from "@/lib/domain/authority/actor";
import { fail, notFound, refuse, refuseField } from "@/lib/domain/decision";
import { clip } from "@/lib/domain/text";
import type { Command, Query, Reading } from "../context";
import { raiseFinding } from "../guardrails/findings";
import { record } from "../history/record";
import { newId } from "../ids";
import { pageOfAll } from "../paging";
import { passkeyRows } from "../tables";
import { project, who } from "../views";
import { type Passkey, passkeysEndAt, passkeysOf, requirePasskey } from "./require";

/** Whoever can sign in can report a loss, so the person who still has the key is given time to notice. */
const RECOVERY_SECONDS = DAY;

export const listPasskeys: Query<"listPasskeys"> = (ctx, paging) => {
  const own = ctx.actor.role === "owner" ? undefined : eq(passkeys.participantId, ctx.actor.id);
  const all = ctx.db.select().from(passkeys).where(own).orderBy(asc(ROWID)).all();
  return pageOfAll(
    all.map((key) => viewPasskey(ctx, key)),
    paging,
  );
};

export const getPasskeyOptions: Query<"getPasskeyOptions"> = async (ctx) => ({
  ...(await creationOptions(ctx.actor, passkeysOf(ctx, ctx.actor.id), enrolment(ctx), ctx.now)),
});

export const enrolPasskey: Command<"enrolPasskey", Key> = {
  inspect: (ctx, { registration }) =>
    verifyCreation(registration, ctx.host.origin(), enrolment(ctx), ctx.now).catch((error: unknown) =>
      fail(
        refuseField(
          "registration",
          `The passkey could not be enrolled: ${clip((error as Error).message, 200)}.`,
          `Try again, at ${ctx.host.origin()}.`,
        ),
      ),
    ),
  run(tx, { label }, key) {
    if (passkeyRows.findBy(tx.db, "credentialId", key.credentialId))
      fail(refuseField("registration", "That passkey has been enrolled before.", "Make a new one."));
    requirePasskey(tx);

    const id = newId("passkey", tx.now);
    passkeyRows.insert(tx.db, {
      id,
      participantId: tx.actor.id,
      ...key,
      label,
      createdAt: tx.now,
      lost: false,
    });
    record(tx, tx.actor.id, "passkey.enrolled", { data: { passkeyId: id, label, publicKey: key.publicKey } });
    raiseFinding(tx, "new_passkey", tx.actor.id);
    return viewPasskey(tx, passkeyRows.get(tx.db, id));
  },
};

export const removePasskey: Command<"removePasskey"> = {
  run(tx, { id }) {
    const key = passkeyRows.findBy(tx.db, "id", id);
    const removable = key && (tx.actor.role === "owner" || key.participantId === tx.actor.id);
    if (!removable || !passkeysOf(tx, key.participantId).some((live) => live.id === id))
      notFound("passkey", id);
    requirePasskey(tx);

    passkeyRows.update(tx.db, id, { endsAt: tx.now, lost: false });
    record(tx, key.participantId, "passkey.removed", { data: { passkeyId: id } });
    return viewPasskey(tx, passkeyRows.get(tx.db, id));
  },
};

export const startRecovery: Command<"startRecovery"> = {
  run(tx) {
    const keys = passkeysOf(tx, tx.actor.id);
    if (keys.length === 0) fail(refuse("not_found", "You have no passkey.", "You can enrol one now."));
    const under = passkeysEndAt(keys);
    if (under) return { endsAt: under };

    const endsAt = addSeconds(tx.now, RECOVERY_SECONDS);
    for (const { id } of keys) passkeyRows.update(tx.db, id, { endsAt, lost: true });
    record(tx, tx.actor.id, "passkey.reported_lost", { data: { endsAt } });
    raiseFinding(tx, "lost_passkey", tx.actor.id);
    return { endsAt };
  },
};

export const cancelRecovery: Command<"cancelRecovery"> = {
  run(tx) {
    const ending = passkeysOf(tx, tx.actor.id).filter(({ lost }) => lost);
    if (ending.length === 0) return { kept: 0 };
    requirePasskey(tx);
    for (const { id } of ending) passkeyRows.update(tx.db, id, { endsAt: null, lost: false });
    record(tx, tx.actor.id, "passkey.recovery_cancelled");
    return { kept: ending.length };
  },
};

function enrolment({ actor }: Reading): string {
  if (!isInBrowser(actor))
    fail(refuse("human_required", "Only a person in the browser has passkeys.", "An agent uses its token."));
  return JSON.stringify({ enrols: actor.id, signIn: actor.credential?.id });
}

function viewPasskey(ctx: Reading, key: Passkey): PasskeyView {
  const ended = key.lost ? "lost" : "removed";
  const state = key.endsAt === null ? "live" : ctx.now < key.endsAt ? "ending" : ended;
  return project(passkeyView, { ...key, state, person: who(ctx, key.participantId) });
}
