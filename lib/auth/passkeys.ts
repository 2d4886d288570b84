import { randomBytes } from "node:crypto";
import type { AuthenticationResponseJSON, RegistrationResponseJSON } from "@simplewebauthn/server";
import { digest } from "./secrets";

/** WebAuthn takes no address in place of a name, so passkeys work on localhost alone. */
const SITE = "localhost";
const CHALLENGE_MS = 5 * 60 * 1000;

// Loaded when first needed, since most starts never see a passkey.
const webauthn = () => import("@simplewebauthn/server");

export interface Key {
  credentialId: string;
  publicKey: string;
  counter: number;
}

/** It carries its own end and the digest of what it is for, so nothing is stored until it has been answered. */
function challengeFor(statement: string, now: string): string {
  return [Date.parse(now) + CHALLENGE_MS, randomBytes(16).toString("hex"), digest(statement)].join(".");
}

export function isChallengeFor(challenge: string, statement: string, now: string): boolean {
  const [end, , about] = Buffer.from(challenge, "base64url").toString().split(".");
  const left = Number(end) - Date.parse(now);
  return about === digest(statement) && left > 0 && left <= CHALLENGE_MS;
}

export async function creationOptions(
  person: { id: string; name: string },
  known: Key[],
  statement: string,
  now: string,
) {
  return (await webauthn()).generateRegistrationOptions({
    rpName: "Docket",
    rpID: SITE,
    userName: person.name,
    userID: new TextEncoder().encode(person.id),
    challenge: challengeFor(statement, now),
    excludeCredentials: known.map(({ credentialId }) => ({ id: credentialId })),
    authenticatorSelection: { residentKey: "preferred", userVerification: "required" },
  });
}

/** Throws unless it is a new passkey, made on this origin for this statement. */
export async function verifyCreation(
  response: string,
  origin: string,
  statement: string,
  now: string,
): Promise<Key> {
  const { registrationInfo } = await (
    await webauthn()
  ).verifyRegistrationResponse({
    response: JSON.parse(response) as RegistrationResponseJSON,
    expectedChallenge: (challenge) => isChallengeFor(challenge, statement, now),
    expectedOrigin: origin,
    expectedRPID: SITE,
  });
  if (!registrationInfo) throw new Error("Its signature is wrong");
  const { id, publicKey, counter } = registrationInfo.credential;
  return { credentialId: id, publicKey: Buffer.from(publicKey).toString("base64url"), counter };
}

export function requestOptions(keys: Key[], statement: string, now: string) {
  return {
    challenge: Buffer.from(challengeFor(statement, now)).toString("base64url"),
    rpId: SITE,
    timeout: CHALLENGE_MS,
    userVerification: "required",
    allowCredentials: keys.map(({ credentialId }) => ({ id: credentialId, type: "public-key" })),
  };
}

/**
 * Throws unless one of the keys signed it on this origin. The port counts, since any server on localhost
 * can ask for these passkeys. What the challenge was for is the caller's to check.
 */
export async function verifyAssertion<K extends Key>(text: string, keys: K[], origin: string) {
  const response = JSON.parse(text) as AuthenticationResponseJSON;
  const key = keys.find(({ credentialId }) => credentialId === response.id);
  if (!key) throw new Error("It is not from a passkey of yours");

  let challenge = "";
  const { verified, authenticationInfo } = await (
    await webauthn()
  ).verifyAuthenticationResponse({
    response,
    expectedChallenge: (signed) => Boolean((challenge = signed)),
    expectedOrigin: origin,
    expectedRPID: SITE,
    credential: {
      id: key.credentialId,
      publicKey: new Uint8Array(Buffer.from(key.publicKey, "base64url")),
      counter: key.counter,
    },
  });
  if (!verified) throw new Error("Its signature is wrong");
  return { key, challenge, counter: authenticationInfo.newCounter, response: text };
}
