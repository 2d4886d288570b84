import { hash } from "node:crypto";
import path from "node:path";
import { readFileIfExists } from "@/vault-adapter/disk";
import { writePrivateFile } from "./files";

/** Returns a store whose keys are the SHA-256 digests of the contents. */
export function createContentAddressedStore(folder: string) {
  const get = (digest: string) => {
    const bytes = readFileIfExists(path.join(folder, digest));
    // Treat a file whose content no longer matches its digest as missing.
    return bytes && hash("sha256", bytes) === digest ? bytes : undefined;
  };
  return {
    get,
    put(bytes: Buffer) {
      const digest = hash("sha256", bytes);
      if (!get(digest)) writePrivateFile(path.join(folder, digest), bytes);
      return digest;
    },
  };
}
