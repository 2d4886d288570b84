import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import writeFileAtomic from "write-file-atomic";
import { tryLock } from "@/db/lock";
import { fail, refuse } from "@/lib/domain/decision";

export function writePrivate(file: string, content: string | Buffer): void {
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(file, content, { mode: 0o600 });
}

/** For files of Docket's own that can be made anew: one that is missing or torn is nothing. */
export function readJson<T>(file: string): T | undefined {
  try {
    return JSON.parse(readFileSync(file, "utf8")) as T;
  } catch {
    return undefined;
  }
}

export function filesIn(folder: string): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesIn(path.join(folder, entry.name)) : path.join(folder, entry.name),
  );
}

export async function waitForLock(file: string, busy: string, waitMs: number): Promise<() => void> {
  const deadline = performance.now() + waitMs;
  for (;;) {
    const unlock = tryLock(file);
    if (unlock) return unlock;
    if (performance.now() >= deadline) fail(refuse("busy", busy, "Try again when it has finished."));
    await delay(100);
  }
}
