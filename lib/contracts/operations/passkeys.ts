import { z } from "zod";
import { byId, filled, name, nothing, page, paging } from "../fields";
import { EVERY_ROLE, operation } from "../operation";
import { passkeyView } from "../views/authority";

const own = { roles: EVERY_ROLE, needsNoGrant: true, notByKey: true } as const;

export const listPasskeys = operation({
  ...own,
  notByKey: false,
  description: "List passkeys, ended ones too: all of them for the owner, otherwise your own.",
  method: "GET",
  path: "/passkeys",
  input: z.strictObject(paging),
  output: page(passkeyView),
});

export const getPasskeyOptions = operation({
  ...own,
  description: "What the browser needs to make a passkey for you.",
  method: "GET",
  path: "/passkeys/options",
  input: nothing,
  output: z.looseObject({ challenge: z.string() }),
});

export const enrolPasskey = operation({
  ...own,
  description: "Enrol a passkey. From then on, your approvals and whatever gives power need it.",
  method: "POST",
  path: "/passkeys",
  creates: true,
  mayHoldSecret: "registration",
  input: z.strictObject({
    label: name,
    registration: filled().describe("The browser's answer, as JSON text."),
  }),
  output: passkeyView,
});

export const removePasskey = operation({
  ...own,
  description: "End a passkey of yours or, for the owner, anybody's.",
  method: "DELETE",
  path: "/passkeys/{id}",
  input: byId,
  output: passkeyView,
});

const recovery = { ...own, path: "/passkey-recovery", input: nothing } as const;

export const startRecovery = operation({
  ...recovery,
  description: "Report your passkeys as lost. They end in a day, and every page says so until then.",
  method: "POST",
  output: z.object({ endsAt: z.string() }),
});

export const cancelRecovery = operation({
  ...recovery,
  description: "Keep your passkeys after all, by using one.",
  method: "DELETE",
  output: z.object({ kept: z.int() }),
});
