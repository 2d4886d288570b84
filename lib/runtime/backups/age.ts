import { createHash } from "node:crypto";
import { createReadStream, createWriteStream, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { Decrypter, Encrypter, identityToRecipient } from "age-encryption";
import { sha256OfFile, syncToDisk } from "@/db/backup";
import { isSystemError } from "@/vault-adapter/disk";

// Encrypts files in the age format, so that the `age` program can also decrypt them. A key is an age identity.

export async function createAgeEncrypter(key: string): Promise<Encrypter> {
  const encrypter = new Encrypter();
  encrypter.addRecipient(await identityToRecipient(key));
  return encrypter;
}

export function createAgeDecrypter(key: string): Decrypter {
  const decrypter = new Decrypter();
  decrypter.addIdentity(key);
  return decrypter;
}

/**
 * Encrypts a file. The result gets its final name only after it has been synced to disk and decrypted again as a
 * check.
 */
export async function encryptFile(plain: string, file: string, key: string): Promise<void> {
  const unverified = `${file}.part`;
  try {
    const encrypter = await createAgeEncrypter(key);
    await writeStreamToFile(await encrypter.encrypt(readFileAsStream(plain)), unverified);
    syncToDisk(unverified);
    const readBack = createHash("sha256");
    await pipeline(await createAgeDecrypter(key).decrypt(readFileAsStream(unverified)), readBack);
    if (readBack.digest("hex") !== sha256OfFile(plain)) throw new Error(`${file} could not be read back`);
    renameSync(unverified, file);
    syncToDisk(path.dirname(file));
  } finally {
    rmSync(unverified, { force: true });
  }
}

/**
 * Decrypts a file. Returns a description of the problem if the key is wrong or the file is damaged, and throws on a
 * disk error.
 */
export async function decryptFile(file: string, plain: string, key: string): Promise<string | undefined> {
  try {
    await writeStreamToFile(await createAgeDecrypter(key).decrypt(readFileAsStream(file)), plain);
    return undefined;
  } catch (error) {
    if (isSystemError(error)) throw error;
    return String(error).includes("no identity matched")
      ? "was encrypted with another key"
      : "is damaged, or cut short (truncated)";
  }
}

function readFileAsStream(file: string): ReadableStream<Uint8Array> {
  return Readable.toWeb(createReadStream(file)) as ReadableStream<Uint8Array>;
}

function writeStreamToFile(bytes: ReadableStream<Uint8Array>, file: string): Promise<void> {
  return pipeline(bytes, createWriteStream(file, { mode: 0o600 }));
}
