import * as z from "zod";
import { idOnlyInput, shortTextField, nameField, emptyInput, pageSchema, pagingFields } from "../fields";
import { ALL_NON_OWNER_ROLES, defineOperation, OWNER_ONLY } from "../operation";
import { meView, signInView } from "../views/people";

export const signIn = defineOperation({
  description: "Exchange a link's code for a cookie, and the proof that must be sent with it.",
  method: "POST",
  path: "/sign-in",
  roles: "public",
  mayHoldSecret: "code",
  input: z.strictObject({ code: shortTextField }),
  output: z.object({ proof: z.string() }),
});

export const createSignInLink = defineOperation({
  description: "Make a one-use sign-in link, for the owner unless a person is named.",
  method: "POST",
  path: "/sign-in-links",
  creates: true,
  showsOnce: true,
  roles: OWNER_ONLY,
  input: z.strictObject({ name: nameField.optional() }),
  output: z.object({ url: z.string(), code: z.string(), expiresAt: z.string() }),
});

export const getMe = defineOperation({
  description: "Who your credential says you are.",
  method: "GET",
  path: "/me",
  roles: ALL_NON_OWNER_ROLES,
  needsNoGrant: true,
  input: emptyInput,
  output: meView,
});

export const listSignIns = defineOperation({
  description: "List signed-in browsers: all of them for the owner, otherwise your own.",
  method: "GET",
  path: "/sign-ins",
  roles: ALL_NON_OWNER_ROLES,
  needsNoGrant: true,
  input: z.strictObject(pagingFields),
  output: pageSchema(signInView),
});

export const endSignIn = defineOperation({
  description: "Sign a browser out.",
  method: "DELETE",
  path: "/sign-ins/{id}",
  roles: ALL_NON_OWNER_ROLES,
  needsNoGrant: true,
  input: idOnlyInput,
  output: signInView,
});
