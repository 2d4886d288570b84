import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import writeFileAtomic from "write-file-atomic";
import { tryLockFile } from "@/db/lock";
import { throwRefusal, refuse } from "@/lib/domain/decision";
import { tryOrUndefined } from "@/lib/domain/try";

export function writePrivateFile(file: string, content: string | Buffer): void {
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(file, content, { mode: 0o600 });
}

/**
 * Reads a JSON file, or returns undefined if it is missing or corrupt. Use it only for files that Docket can recreate.
 */
export function readJsonFileIfValid<T>(file: string): T | undefined {
  return tryOrUndefined(() => JSON.parse(readFileSync(file, "utf8")) as T);
}

export function listFilesRecursively(folder: string): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? listFilesRecursively(path.join(folder, entry.name)) : path.join(folder, entry.name),
  );
}

export async function waitForFileLock(file: string, busy: string, waitMs: number): Promise<() => void> {
  const deadline = performance.now() + waitMs;
  for (;;) {
    const unlock = tryLockFile(file);
    if (unlock) return unlock;
    if (performance.now() >= deadline) throwRefusal(refuse("busy", busy, "Try again when it has finished."));
    await delay(100);
  }
}
