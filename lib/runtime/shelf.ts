import { existsSync, mkdirSync, readFileSync, unlinkSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import path from "node:path";
import type { Shelf } from "@/lib/ledger/context";
import { filesIn, writePrivate } from "./files";

/** A folder of the home with one small text for each id. */
export function shelfIn(folder: string, ending = ""): Shelf {
  const fileOf = (id: string) => path.join(folder, path.basename(id) + ending);
  return {
    has: (id) => existsSync(fileOf(id)),
    get: (id) => (existsSync(fileOf(id)) ? readFileSync(fileOf(id), "utf8") : undefined),
    put: (id, text) => writePrivate(fileOf(id), text),
    async putNew(texts) {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      for (const { id, text } of texts) writeFileSync(fileOf(id), text, { mode: 0o600 });
      // Side by side, they share their waits for the disk.
      await Promise.all(texts.map(({ id }) => sync(fileOf(id))));
    },
    remove(id) {
      if (existsSync(fileOf(id))) unlinkSync(fileOf(id));
    },
    ids: () =>
      filesIn(folder)
        .filter((file) => file.endsWith(ending))
        .map((file) => path.basename(file, ending))
        .sort(),
  };
}

async function sync(file: string): Promise<void> {
  const handle = await open(file, "r");
  await handle.sync().finally(() => handle.close());
}
