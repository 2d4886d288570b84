import * as z from "zod";
import { idOnlyInput, nonEmptyTextField, nameField, emptyInput, pageSchema, pagingInput } from "../fields";
import { EVERY_ROLE, defineOperation } from "../operation";
import { passkeyView } from "../views/auth";

const passkeyDefaults = { roles: EVERY_ROLE, needsNoGrant: true, notByKey: true } as const;

export const listPasskeys = defineOperation("GET", "/passkeys", {
  ...passkeyDefaults,
  notByKey: false,
  description: "List passkeys, ended ones too: all of them for the owner, otherwise your own.",
  input: pagingInput,
  output: pageSchema(passkeyView),
});

export const getPasskeyOptions = defineOperation("GET", "/passkeys/options", {
  ...passkeyDefaults,
  description: "What the browser needs to make a passkey for you.",
  input: emptyInput,
  output: z.looseObject({ challenge: z.string() }),
});

export const enrolPasskey = defineOperation("POST", "/passkeys", {
  ...passkeyDefaults,
  description: "Enrol a passkey. From then on, your approvals and whatever gives power need it.",
  creates: true,
  mayHoldSecret: "registration",
  input: z.strictObject({
    label: nameField,
    registration: nonEmptyTextField().describe("The browser's answer, as JSON text."),
  }),
  output: passkeyView,
});

export const removePasskey = defineOperation("DELETE", "/passkeys/{id}", {
  ...passkeyDefaults,
  description: "End a passkey of yours or, for the owner, anybody's.",
  input: idOnlyInput,
  output: passkeyView,
});

export const startRecovery = defineOperation("POST", "/passkey-recovery", {
  ...passkeyDefaults,
  description: "Report your passkeys as lost. They end in a day, and every page says so until then.",
  input: emptyInput,
  output: z.object({ endsAt: z.string() }),
});

export const cancelRecovery = defineOperation("DELETE", "/passkey-recovery", {
  ...passkeyDefaults,
  description: "Keep your passkeys after all, by using one.",
  input: emptyInput,
  output: z.object({ kept: z.int() }),
});
