import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import path from "node:path";
import { keyFileOf } from "@/lib/domain/model/setting";
import type { Settings } from "@/lib/domain/settings";
import { listFilesRecursively, writePrivateFile } from "./files";
import type { HomePaths } from "./home";

/** Each key gets a new file, so that a key meant for a new server is never sent to the one that is still chosen. */
export function saveModelKey(home: HomePaths, key: string, settings: Settings): string {
  deleteUnusedModelKeys(home, settings);
  const file = path.join(home.modelKeys, `${randomUUID()}.key`);
  writePrivateFile(file, key);
  return file;
}

export function deleteUnusedModelKeys(home: HomePaths, { model }: Settings): void {
  // Only names are compared, because the home folder can be reached by more than one path.
  const used = path.basename(keyFileOf(model) ?? "");
  for (const file of listFilesRecursively(home.modelKeys)) if (path.basename(file) !== used) rmSync(file);
}
