import { execFile } from "node:child_process";
import { constants, setPriority } from "node:os";
import { type Refusal, REFUSAL_CODES, refuse } from "@/lib/domain/decision";
import { SCRIPT } from "./root";

const LONGEST_MS = 30 * 60 * 1000;

/** Runs one of Docket's commands at a low priority, and gives what it prints with --json. */
export function inOwnProcess(args: string[], until: AbortSignal): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const options = { signal: until, timeout: LONGEST_MS, maxBuffer: 64 * 1024 * 1024 };
    const child = execFile(process.execPath, [SCRIPT, ...args], options, (error, stdout, stderr) => {
      const answer = parsed(stdout);
      if (answer && !("code" in answer)) {
        resolve(answer);
        return;
      }
      const {
        code = "job_failed",
        detail = `A job did not finish: ${error?.signal ?? stderr.trim()}.`,
        hint = "Try again.",
        errors,
      } = (answer ?? {}) as Partial<Refusal>;
      reject(
        Object.assign(
          new Error(detail),
          refuse(REFUSAL_CODES.includes(code) ? code : "job_failed", detail, hint, errors && { errors }),
        ),
      );
    });
    try {
      if (child.pid !== undefined) setPriority(child.pid, constants.priority.PRIORITY_LOW);
    } catch {
      // It has ended already.
    }
  });
}

function parsed(text: string): object | undefined {
  try {
    return JSON.parse(text) as object;
  } catch {
    return undefined;
  }
}
