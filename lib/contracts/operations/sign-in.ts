import * as z from "zod";
import { idOnlyInput, shortTextField, nameField, emptyInput, pageSchema, pagingInput } from "../fields";
import { EVERY_ROLE, defineOperation, OWNER_ONLY } from "../operation";
import { meView, signInView } from "../views/people";

export const signIn = defineOperation("POST", "/sign-in", {
  description: "Exchange a link's code for a cookie, and the proof that must be sent with it.",
  roles: "public",
  mayHoldSecret: "code",
  input: z.strictObject({ code: shortTextField }),
  output: z.object({ proof: z.string() }),
});

export const createSignInLink = defineOperation("POST", "/sign-in-links", {
  description: "Make a one-use sign-in link, for the owner unless a person is named.",
  creates: true,
  showsOnce: true,
  roles: OWNER_ONLY,
  input: z.strictObject({ name: nameField.optional() }),
  output: z.object({ url: z.string(), code: z.string(), expiresAt: z.string() }),
});

export const getMe = defineOperation("GET", "/me", {
  description: "Who your credential says you are.",
  roles: EVERY_ROLE,
  needsNoGrant: true,
  input: emptyInput,
  output: meView,
});

export const listSignIns = defineOperation("GET", "/sign-ins", {
  description: "List signed-in browsers: all of them for the owner, otherwise your own.",
  roles: EVERY_ROLE,
  needsNoGrant: true,
  input: pagingInput,
  output: pageSchema(signInView),
});

export const endSignIn = defineOperation("DELETE", "/sign-ins/{id}", {
  description: "Sign a browser out.",
  roles: EVERY_ROLE,
  needsNoGrant: true,
  input: idOnlyInput,
  output: signInView,
});
