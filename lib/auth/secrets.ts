import { hash, randomBytes } from "node:crypto";

/**
 * Generates a secret of 256 random bits. Its prefix lets people and secret scanners recognise what kind of secret it
 * is.
 */
export function generateSecret(kind: string): string {
  return `dkt_${kind}_${randomBytes(32).toString("base64url")}`;
}

/** Hashes a text with SHA-256. A fast hash is safe for storing secrets, because they are long and random. */
export function sha256Hex(text: string): string {
  return hash("sha256", text);
}
