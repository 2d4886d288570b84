import { randomBytes } from "node:crypto";
import type { AuthenticationResponseJSON, RegistrationResponseJSON } from "@simplewebauthn/server";
import { sha256Hex } from "./secrets";

/** WebAuthn needs a host name and rejects an IP address, so passkeys work only on localhost. */
const RELYING_PARTY_ID = "localhost";
const CHALLENGE_LIFETIME_MS = 5 * 60 * 1000;

// The WebAuthn library is loaded on first use, since most runs of the server never handle a passkey.
const webauthn = () => import("@simplewebauthn/server");

export interface StoredPasskey {
  credentialId: string;
  publicKey: string;
  counter: number;
}

/**
 * Creates a passkey challenge that contains its own expiry time and a hash of the action to be signed. The server
 * therefore stores nothing until the challenge has been answered.
 */
function createChallenge(statement: string, now: string): string {
  return [
    Date.parse(now) + CHALLENGE_LIFETIME_MS,
    randomBytes(16).toString("hex"),
    sha256Hex(statement),
  ].join(".");
}

export function isValidPasskeyChallenge(challenge: string, statement: string, now: string): boolean {
  const [end, , about] = Buffer.from(challenge, "base64url").toString().split(".");
  const left = Number(end) - Date.parse(now);
  return about === sha256Hex(statement) && left > 0 && left <= CHALLENGE_LIFETIME_MS;
}

export async function createPasskeyRegistrationOptions(
  person: { id: string; name: string },
  known: StoredPasskey[],
  statement: string,
  now: string,
) {
  return (await webauthn()).generateRegistrationOptions({
    rpName: "Docket",
    rpID: RELYING_PARTY_ID,
    userName: person.name,
    userID: new TextEncoder().encode(person.id),
    challenge: createChallenge(statement, now),
    excludeCredentials: known.map(({ credentialId }) => ({ id: credentialId })),
    authenticatorSelection: { residentKey: "preferred", userVerification: "required" },
  });
}

/** Verifies the response that registers a new passkey. Throws unless it was made on this origin for this statement. */
export async function verifyPasskeyRegistration(
  response: string,
  origin: string,
  statement: string,
  now: string,
): Promise<StoredPasskey> {
  const { registrationInfo } = await (
    await webauthn()
  ).verifyRegistrationResponse({
    response: JSON.parse(response) as RegistrationResponseJSON,
    expectedChallenge: (challenge) => isValidPasskeyChallenge(challenge, statement, now),
    expectedOrigin: origin,
    expectedRPID: RELYING_PARTY_ID,
  });
  if (!registrationInfo) throw new Error("Its signature is wrong");
  const { id, publicKey, counter } = registrationInfo.credential;
  return { credentialId: id, publicKey: Buffer.from(publicKey).toString("base64url"), counter };
}

export function createPasskeyRequestOptions(keys: StoredPasskey[], statement: string, now: string) {
  return {
    challenge: Buffer.from(createChallenge(statement, now)).toString("base64url"),
    rpId: RELYING_PARTY_ID,
    timeout: CHALLENGE_LIFETIME_MS,
    userVerification: "required",
    allowCredentials: keys.map(({ credentialId }) => ({ id: credentialId, type: "public-key" })),
  };
}

/**
 * Verifies a passkey signature, and throws unless one of the keys made it on this origin. The port is checked too,
 * since any server on localhost can ask for these passkeys. The caller must check what the challenge was issued for.
 */
export async function verifyPasskeyAssertion<K extends StoredPasskey>(
  text: string,
  keys: K[],
  origin: string,
) {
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
    expectedRPID: RELYING_PARTY_ID,
    credential: {
      id: key.credentialId,
      publicKey: new Uint8Array(Buffer.from(key.publicKey, "base64url")),
      counter: key.counter,
    },
  });
  if (!verified) throw new Error("Its signature is wrong");
  return { key, challenge, counter: authenticationInfo.newCounter, response: text };
}
