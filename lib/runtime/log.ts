import { appendFileSync, existsSync, mkdirSync, renameSync, statSync } from "node:fs";
import path from "node:path";

/** Writes one log line. Pass only numbers and names from Docket's code, never text that a person or an agent wrote. */
export type Logger = (level: "info" | "warn" | "error", event: string, fields?: object) => void;

export const LOG_LIMITS = { bytes: 1_000_000, files: 5, linesAMinute: 60 };

/**
 * Creates a rotating file logger. Each line is appended synchronously by path, so a crash loses no lines and a deleted
 * log folder is recreated.
 */
export function createFileLogger(folder: string, limits = LOG_LIMITS, now = () => Date.now()): Logger {
  const file = (age: number) => path.join(folder, age === 0 ? "docket.log" : `docket.${age}.log`);
  const admit = createLineRateLimiter(limits.linesAMinute);

  return (level, event, fields) => {
    const at = now();
    const admitted = admit(event, at);
    if (!admitted) return;
    const line = `${JSON.stringify({ at: new Date(at), level, event, ...fields, ...admitted })}\n`;
    try {
      // Not recursive, so that logging never creates a home folder that Docket refused to use.
      if (!existsSync(folder)) mkdirSync(folder, { mode: 0o700 });
      const size = statSync(file(0), { throwIfNoEntry: false })?.size ?? 0;
      if (size + Buffer.byteLength(line) > limits.bytes)
        for (let age = limits.files - 1; age > 0; age--)
          if (existsSync(file(age - 1))) renameSync(file(age - 1), file(age));
      appendFileSync(file(0), line, { mode: 0o600 });
    } catch {
      // Ignore the error: logging must never cause a failure, and the ledger reports a full disk itself.
    }
  };
}

/**
 * Limits log lines per minute for each event, so that an agent that is refused in a loop cannot push errors out of the
 * log.
 */
function createLineRateLimiter(linesAMinute: number) {
  const counts = new Map<string, { minute: number; lines: number }>();
  return (event: string, at: number): { skipped?: number } | undefined => {
    const minute = Math.floor(at / 60_000);
    const count = counts.get(event);
    if (count?.minute === minute) return ++count.lines > linesAMinute ? undefined : {};
    counts.set(event, { minute, lines: 1 });
    return count && count.lines > linesAMinute ? { skipped: count.lines - linesAMinute } : {};
  };
}
