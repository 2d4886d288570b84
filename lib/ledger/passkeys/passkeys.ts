import { eq } from "drizzle-orm";
import { ROWID, selectAll } from "@/db/queries";
import { passkeys } from "@/db/schema";
import {
  createPasskeyRegistrationOptions,
  type StoredPasskey,
  verifyPasskeyRegistration,
} from "@/lib/auth/passkeys";
import { passkeyView } from "@/lib/contracts/views/auth";
import { addSeconds } from "@/lib/domain/agenda/time";
import { isPersonInBrowser } from "@/lib/domain/auth/actor";
import { throwNotFound } from "@/lib/domain/decision";
import { truncateToBytes } from "@/lib/domain/text";
import type { CommandHandler, QueryHandler, ReadContext } from "../context";
import { fail, failField } from "../fail";
import { raiseSecurityAlert } from "../guardrails/findings";
import { recordEvent } from "../history/record";
import { newId } from "../ids";
import { viewPage } from "../paging";
import { passkeyRows } from "../tables";
import { pickViewFields, getParticipantSummary } from "../views";
import {
  type Passkey,
  lostPasskeysExpireAt,
  listActivePasskeys,
  PASSKEY_RECOVERY_SECONDS,
  requirePasskey,
} from "./require";

export const listPasskeys: QueryHandler<"listPasskeys"> = (ctx, paging) => {
  const own = ctx.actor.role === "owner" ? undefined : eq(passkeys.participantId, ctx.actor.id);
  return viewPage(selectAll(ctx.db, passkeys, own, ROWID), paging, (key) => viewPasskey(ctx, key));
};

export const getPasskeyOptions: QueryHandler<"getPasskeyOptions"> = async (ctx) => ({
  ...(await createPasskeyRegistrationOptions(
    ctx.actor,
    listActivePasskeys(ctx, ctx.actor.id),
    enrolmentStatement(ctx),
    ctx.now,
  )),
});

export const enrolPasskey: CommandHandler<"enrolPasskey", StoredPasskey> = {
  inspect: (ctx, { registration }) =>
    verifyPasskeyRegistration(registration, ctx.host.origin(), enrolmentStatement(ctx), ctx.now).catch(
      (error: unknown) =>
        failField(
          "registration",
          `The passkey could not be enrolled: ${truncateToBytes((error as Error).message, 200)}.`,
          `Try again, at ${ctx.host.origin()}.`,
        ),
    ),
  run(tx, { label }, key) {
    if (passkeyRows.findBy(tx.db, "credentialId", key.credentialId))
      failField("registration", "That passkey has been enrolled before.", "Make a new one.");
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
    recordEvent(tx, tx.actor.id, "passkey.enrolled", {
      data: { passkeyId: id, label, publicKey: key.publicKey },
    });
    raiseSecurityAlert(tx, "new_passkey", tx.actor.id);
    return viewPasskey(tx, passkeyRows.get(tx.db, id));
  },
};

export const removePasskey: CommandHandler<"removePasskey"> = {
  run(tx, { id }) {
    const key = passkeyRows.find(tx.db, id);
    const removable = key && (tx.actor.role === "owner" || key.participantId === tx.actor.id);
    if (!removable || !listActivePasskeys(tx, key.participantId).some((live) => live.id === id))
      throwNotFound("passkey", id);
    requirePasskey(tx);

    passkeyRows.update(tx.db, id, { endsAt: tx.now, lost: false });
    recordEvent(tx, key.participantId, "passkey.removed", { data: { passkeyId: id } });
    return viewPasskey(tx, passkeyRows.get(tx.db, id));
  },
};

export const startRecovery: CommandHandler<"startRecovery"> = {
  run(tx) {
    const keys = listActivePasskeys(tx, tx.actor.id);
    if (keys.length === 0) fail("not_found", "You have no passkey.", "You can enrol one now.");
    const alreadyEndsAt = lostPasskeysExpireAt(keys);
    if (alreadyEndsAt) return { endsAt: alreadyEndsAt };

    const endsAt = addSeconds(tx.now, PASSKEY_RECOVERY_SECONDS);
    for (const { id } of keys) passkeyRows.update(tx.db, id, { endsAt, lost: true });
    recordEvent(tx, tx.actor.id, "passkey.reported_lost", { data: { endsAt } });
    raiseSecurityAlert(tx, "lost_passkey", tx.actor.id);
    return { endsAt };
  },
};

export const cancelRecovery: CommandHandler<"cancelRecovery"> = {
  run(tx) {
    const ending = listActivePasskeys(tx, tx.actor.id).filter(({ lost }) => lost);
    if (ending.length === 0) return { kept: 0 };
    requirePasskey(tx);
    for (const { id } of ending) passkeyRows.update(tx.db, id, { endsAt: null, lost: false });
    recordEvent(tx, tx.actor.id, "passkey.recovery_cancelled");
    return { kept: ending.length };
  },
};

function enrolmentStatement({ actor }: ReadContext) {
  if (!isPersonInBrowser(actor))
    fail("human_required", "Only a person in the browser has passkeys.", "An agent uses its token.");
  return JSON.stringify({ enrols: actor.id, signIn: actor.credential?.id });
}

function viewPasskey(ctx: ReadContext, key: Passkey) {
  const ended = key.lost ? "lost" : "removed";
  const state = key.endsAt === null ? "live" : key.lost && ctx.now < key.endsAt ? "ending" : ended;
  return pickViewFields(passkeyView, {
    ...key,
    state,
    person: getParticipantSummary(ctx, key.participantId),
  });
}
