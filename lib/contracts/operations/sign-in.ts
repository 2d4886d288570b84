import { z } from "zod";
import { byId, line, name, nothing, page, paging } from "../fields";
import { EVERY_ROLE, operation, OWNER_ONLY } from "../operation";
import { meView, signInView } from "../views/people";

export const signIn = operation({
  description: "Exchange a link's code for a cookie, and the proof that writes need.",
  method: "POST",
  path: "/sign-in",
  roles: "public",
  mayHoldSecret: "code",
  input: z.strictObject({ code: line }),
  output: z.object({ proof: z.string() }),
});

export const createSignInLink = operation({
  description: "Make a one-use sign-in link, for the owner unless a person is named.",
  method: "POST",
  path: "/sign-in-links",
  creates: true,
  showsOnce: true,
  roles: OWNER_ONLY,
  input: z.strictObject({ name: name.optional() }),
  output: z.object({ url: z.string(), code: z.string(), expiresAt: z.string() }),
});

export const getMe = operation({
  description: "Who your credential says you are.",
  method: "GET",
  path: "/me",
  roles: EVERY_ROLE,
  needsNoGrant: true,
  input: nothing,
  output: meView,
});

export const listSignIns = operation({
  description: "List signed-in browsers: all of them for the owner, otherwise your own.",
  method: "GET",
  path: "/sign-ins",
  roles: EVERY_ROLE,
  needsNoGrant: true,
  input: z.strictObject(paging),
  output: page(signInView),
});

export const endSignIn = operation({
  description: "Sign a browser out.",
  method: "DELETE",
  path: "/sign-ins/{id}",
  roles: EVERY_ROLE,
  needsNoGrant: true,
  input: byId,
  output: signInView,
});
