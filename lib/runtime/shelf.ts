import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { Shelf } from "@/lib/ledger/context";
import { syncFile } from "@/vault-adapter/write/sync";
import { filesIn, writePrivate } from "./files";

/** A folder of the home with one small text for each id. */
export function shelfIn(folder: string, ending = ""): Shelf {
  const fileOf = (id: string) => path.join(folder, path.basename(id) + ending);
  return {
    has: (id) => existsSync(fileOf(id)),
    get: (id) => (existsSync(fileOf(id)) ? readFileSync(fileOf(id), "utf8") : undefined),
    put: (id, text) => writePrivate(fileOf(id), text),
    putNew(texts) {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      for (const { id, text } of texts) writeFileSync(fileOf(id), text, { mode: 0o600 });
      for (const { id } of texts) syncFile(fileOf(id));
    },
    remove: (id) => rmSync(fileOf(id), { force: true }),
    ids: () =>
      filesIn(folder)
        .filter((file) => file.endsWith(ending))
        .map((file) => path.basename(file, ending))
        .sort(),
  };
}
