import { appendFileSync, existsSync, mkdirSync, renameSync, statSync } from "node:fs";
import path from "node:path";

/** Fields hold names from Docket's code and numbers. Nothing that a person or an agent wrote may be passed. */
export type Log = (level: "info" | "warn" | "error", event: string, fields?: object) => void;

export const LOG_LIMITS = { bytes: 1_000_000, files: 5, linesAMinute: 60 };

/** Each line is written at once and by name, so a crash loses none and a deleted folder comes back. */
export function openLog(folder: string, limits = LOG_LIMITS, now = () => Date.now()): Log {
  const file = (age: number) => path.join(folder, age === 0 ? "docket.log" : `docket.${age}.log`);
  const admit = rationBy(limits.linesAMinute);

  return (level, event, fields) => {
    const at = now();
    const admitted = admit(event, at);
    if (!admitted) return;
    const line = `${JSON.stringify({ at: new Date(at), level, event, ...fields, ...admitted })}\n`;
    try {
      // Not recursive: a home that was refused must not be made for its log's sake.
      if (!existsSync(folder)) mkdirSync(folder, { mode: 0o700 });
      const size = statSync(file(0), { throwIfNoEntry: false })?.size ?? 0;
      if (size + Buffer.byteLength(line) > limits.bytes)
        for (let age = limits.files - 1; age > 0; age--)
          if (existsSync(file(age - 1))) renameSync(file(age - 1), file(age));
      appendFileSync(file(0), line, { mode: 0o600 });
    } catch {
      // A full disk is the ledger's to report. The log must not add a failure of its own.
    }
  };
}

/** Counts by event, so that an agent that is refused in a loop does not push the faults out of the log. */
function rationBy(linesAMinute: number) {
  const counts = new Map<string, { minute: number; lines: number }>();
  return (event: string, at: number): { skipped?: number } | undefined => {
    const minute = Math.floor(at / 60_000);
    const count = counts.get(event);
    if (count?.minute === minute) return ++count.lines > linesAMinute ? undefined : {};
    counts.set(event, { minute, lines: 1 });
    return count && count.lines > linesAMinute ? { skipped: count.lines - linesAMinute } : {};
  };
}
