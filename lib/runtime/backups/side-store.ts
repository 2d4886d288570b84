import { hash } from "node:crypto";
import { rmSync } from "node:fs";
import path from "node:path";
import { ENCRYPTED_EXTENSION, isEncryptedBackup } from "@/db/backup";
import { readFileIfExists } from "@/vault-adapter/disk";
import { writePrivateFile } from "../files";
import { type HomePaths, resolveHomePaths } from "../home";
import { createAgeDecrypter, createAgeEncrypter } from "./age";
import { listSideFiles, backupSideFilePaths } from "./side-files";

/** A store of side files, plain or encrypted. A file's name is its path relative to the home folder. */
export interface SideFileStore {
  names(): string[];
  /** Returns the file's content, or undefined if the file is missing or cannot be decrypted. */
  read(name: string): Promise<Buffer | undefined>;
  write(name: string, bytes: Buffer): Promise<void>;
  remove(name: string): void;
}

export function plainSideFileStore(place: HomePaths): SideFileStore {
  const fileOf = (name: string) => path.join(place.folder, name);
  return {
    names: () => listSideFiles(place),
    read: (name) => Promise.resolve(readFileIfExists(fileOf(name))),
    write(name, bytes) {
      writePrivateFile(fileOf(name), bytes);
      return Promise.resolve();
    },
    remove: (name) => rmSync(fileOf(name), { force: true }),
  };
}

/** Returns the side files beside the backups that are encrypted with the key, or the plain ones if there is no key. */
export function backupSideFileStore(backupFolder: string, key?: string): SideFileStore {
  return key
    ? encryptedSideFileStore(backupFolder, key)
    : plainSideFileStore(backupSideFilePaths(backupFolder));
}

/**
 * Returns the store of encrypted side files. Each key has its own folder, so that a file encrypted with an earlier key
 * is not mistaken for a usable copy.
 */
function encryptedSideFileStore(backupFolder: string, key: string): SideFileStore {
  const files = plainSideFileStore(
    resolveHomePaths(path.join(backupFolder, `files-${hash("sha256", key).slice(0, 8)}`)),
  );
  const decrypter = createAgeDecrypter(key);
  return {
    names: () =>
      files
        .names()
        .flatMap((name) => (isEncryptedBackup(name) ? name.slice(0, -ENCRYPTED_EXTENSION.length) : [])),
    async read(name) {
      const encrypted = await files.read(name + ENCRYPTED_EXTENSION);
      const bytes = encrypted && (await decrypter.decrypt(encrypted).catch(() => undefined));
      return bytes && Buffer.from(bytes);
    },
    async write(name, bytes) {
      const encrypter = await createAgeEncrypter(key);
      await files.write(name + ENCRYPTED_EXTENSION, Buffer.from(await encrypter.encrypt(bytes)));
    },
    remove: (name) => files.remove(name + ENCRYPTED_EXTENSION),
  };
}

export async function copyMissingBetweenStores(from: SideFileStore, to: SideFileStore): Promise<void> {
  const present = new Set(to.names());
  for (const name of from.names()) {
    const bytes = present.has(name) ? undefined : await from.read(name);
    if (bytes) await to.write(name, bytes);
  }
}

/**
 * Makes the copy beside the backups match the home folder's side files, so that edited or deleted text is not kept for
 * ever.
 */
export async function mirrorSideFiles(home: HomePaths, mirror: SideFileStore): Promise<void> {
  const own = plainSideFileStore(home);
  // Files in these folders are named after their digests, so their copies are never out of date and are always kept.
  const lasting = [home.evidence, home.noteVersions].map((folder) => path.basename(folder));
  for (const name of mirror.names().filter((one) => !lasting.includes(path.dirname(one)))) {
    const [present, copy] = [await own.read(name), await mirror.read(name)];
    if (!present || !copy?.equals(present)) mirror.remove(name);
  }
  await copyMissingBetweenStores(own, mirror);
}
