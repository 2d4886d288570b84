import * as z from "zod";
import { idOnlyInput, nonEmptyTextField, nameField, emptyInput, pageSchema, pagingFields } from "../fields";
import { ALL_NON_OWNER_ROLES, defineOperation } from "../operation";
import { passkeyView } from "../views/auth";

const passkeyDefaults = { roles: ALL_NON_OWNER_ROLES, needsNoGrant: true, notByKey: true } as const;

export const listPasskeys = defineOperation({
  ...passkeyDefaults,
  notByKey: false,
  description: "List passkeys, ended ones too: all of them for the owner, otherwise your own.",
  method: "GET",
  path: "/passkeys",
  input: z.strictObject(pagingFields),
  output: pageSchema(passkeyView),
});

export const getPasskeyOptions = defineOperation({
  ...passkeyDefaults,
  description: "What the browser needs to make a passkey for you.",
  method: "GET",
  path: "/passkeys/options",
  input: emptyInput,
  output: z.looseObject({ challenge: z.string() }),
});

export const enrolPasskey = defineOperation({
  ...passkeyDefaults,
  description: "Enrol a passkey. From then on, your approvals and whatever gives power need it.",
  method: "POST",
  path: "/passkeys",
  creates: true,
  mayHoldSecret: "registration",
  input: z.strictObject({
    label: nameField,
    registration: nonEmptyTextField().describe("The browser's answer, as JSON text."),
  }),
  output: passkeyView,
});

export const removePasskey = defineOperation({
  ...passkeyDefaults,
  description: "End a passkey of yours or, for the owner, anybody's.",
  method: "DELETE",
  path: "/passkeys/{id}",
  input: idOnlyInput,
  output: passkeyView,
});

const recoveryDefaults = { ...passkeyDefaults, path: "/passkey-recovery", input: emptyInput } as const;

export const startRecovery = defineOperation({
  ...recoveryDefaults,
  description: "Report your passkeys as lost. They end in a day, and every page says so until then.",
  method: "POST",
  output: z.object({ endsAt: z.string() }),
});

export const cancelRecovery = defineOperation({
  ...recoveryDefaults,
  description: "Keep your passkeys after all, by using one.",
  method: "DELETE",
  output: z.object({ kept: z.int() }),
});
