import { hash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { writePrivate } from "./files";

export interface Copies {
  /** Gives the SHA-256 that it is kept under. */
  put(bytes: Buffer): string;
  get(digest: string): Buffer | undefined;
}

export function copiesIn(folder: string): Copies {
  const get = (digest: string) => {
    const file = path.join(folder, digest);
    // A copy that is no longer what its name says is no copy.
    return [existsSync(file) ? readFileSync(file) : undefined].find(
      (bytes) => bytes && hash("sha256", bytes) === digest,
    );
  };
  return {
    get,
    put(bytes) {
      const digest = hash("sha256", bytes);
      if (!get(digest)) writePrivate(path.join(folder, digest), bytes);
      return digest;
    },
  };
}
