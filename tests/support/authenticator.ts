import { createHash, generateKeyPairSync, randomBytes, sign } from "node:crypto";
import { isoCBOR } from "@simplewebauthn/server/helpers";
import type { OperationName } from "@/lib/contracts/operations";
import { expectRefusal, type TestParticipant } from "./test-app";

const sha256 = (data: string | Buffer) => createHash("sha256").update(data).digest();
const encoded = (data: Uint8Array) => Buffer.from(data).toString("base64url");

/** A passkey in software. Like Apple's, it never counts its uses, so only the challenge can stop a replay. */
export function createFakeAuthenticator(origin = "http://localhost:4870") {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const rawId = randomBytes(16);
  const credential = {
    id: encoded(rawId),
    rawId: encoded(rawId),
    type: "public-key",
    clientExtensionResults: {},
  };
  const header = (flags: number) => Buffer.concat([sha256("localhost"), Buffer.from([flags, 0, 0, 0, 0])]);
  const PRESENT_AND_VERIFIED = 0x05;

  return {
    create({ challenge }: { challenge: string }): string {
      const { x, y } = publicKey.export({ format: "jwk" });
      const [cx, cy] = [x, y].map((part) => new Uint8Array(Buffer.from(part!, "base64url")));
      const key = isoCBOR.encode(
        new Map<number, any>([
          [1, 2],
          [3, -7],
          [-1, 1],
          [-2, cx],
          [-3, cy],
        ]),
      );
      const authData = Buffer.concat([
        header(PRESENT_AND_VERIFIED | 0x40),
        Buffer.alloc(16),
        Buffer.from([0, 16]),
        rawId,
        key,
      ]);
      const attestation = new Map<string, any>([
        ["fmt", "none"],
        ["attStmt", new Map()],
        ["authData", new Uint8Array(authData)],
      ]);
      const clientData = Buffer.from(JSON.stringify({ type: "webauthn.create", challenge, origin }));
      const response = {
        clientDataJSON: encoded(clientData),
        attestationObject: encoded(isoCBOR.encode(attestation)),
      };
      return JSON.stringify({ ...credential, response });
    },
    get({ challenge }: { challenge: string }, { from = origin, flags = PRESENT_AND_VERIFIED } = {}): string {
      const clientData = Buffer.from(JSON.stringify({ type: "webauthn.get", challenge, origin: from }));
      const signature = sign("sha256", Buffer.concat([header(flags), sha256(clientData)]), privateKey);
      const response = {
        clientDataJSON: encoded(clientData),
        authenticatorData: encoded(header(flags)),
        signature: encoded(signature),
      };
      return JSON.stringify({ ...credential, response });
    },
  };
}

export async function expectPasskeyChallenge(
  person: TestParticipant,
  name: OperationName,
  input?: object,
): Promise<any> {
  const { facts, detail } = await expectRefusal(person(name, input));
  if (!facts?.passkey) throw new Error(`No passkey was asked for: ${detail}`);
  return facts.passkey;
}

/** Enrols a passkey, and gives the way to make a call that must be challenged and is then signed. */
export async function enrolFakePasskey(person: TestParticipant) {
  const key = createFakeAuthenticator();
  const { id } = await person("enrolPasskey", {
    label: "Laptop",
    registration: key.create(await person("getPasskeyOptions")),
  });
  const signed = async (name: OperationName, input?: object) =>
    person(name, input, { assertion: key.get(await expectPasskeyChallenge(person, name, input)) });
  return { id, key, signed };
}
