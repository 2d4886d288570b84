import { hash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { writePrivateFile } from "./files";

export interface ContentAddressedStore {
  /** Stores the bytes and returns their SHA-256 digest, which is the key for `get`. */
  put(bytes: Buffer): string;
  get(digest: string): Buffer | undefined;
}

export function createContentAddressedStore(folder: string): ContentAddressedStore {
  const get = (digest: string) => {
    const file = path.join(folder, digest);
    // Treat a file whose content no longer matches its digest as missing.
    return [existsSync(file) ? readFileSync(file) : undefined].find(
      (bytes) => bytes && hash("sha256", bytes) === digest,
    );
  };
  return {
    get,
    put(bytes) {
      const digest = hash("sha256", bytes);
      if (!get(digest)) writePrivateFile(path.join(folder, digest), bytes);
      return digest;
    },
  };
}
