import { execFile } from "node:child_process";
import { constants, setPriority } from "node:os";
import { problemToRefusal, type ProblemDetails } from "@/lib/contracts/problem";
import { type Refusal, REFUSAL_CODES, refuse } from "@/lib/domain/decision";
import { tryOrUndefined } from "@/lib/domain/try";
import { CLI_SCRIPT_PATH } from "./root";

const JOB_TIMEOUT_MS = 30 * 60 * 1000;

/** Runs a `docket` command in a low-priority child process, and returns its parsed `--json` output. */
export function runDocketInChildProcess(args: string[], until: AbortSignal, input = ""): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const options = { signal: until, timeout: JOB_TIMEOUT_MS, maxBuffer: 64 * 1024 * 1024 };
    const child = execFile(process.execPath, [CLI_SCRIPT_PATH, ...args], options, (error, stdout, stderr) => {
      const answer = tryOrUndefined(() => JSON.parse(stdout) as object);
      if (answer && !("code" in answer)) {
        resolve(answer);
        return;
      }
      const {
        code = "job_failed",
        detail = `A job did not finish: ${error?.signal ?? stderr.trim()}.`,
        hint = "Try again.",
        ...more
      } = (answer ? problemToRefusal(answer as ProblemDetails) : {}) as Partial<Refusal>;
      reject(
        Object.assign(
          new Error(detail),
          refuse(REFUSAL_CODES.includes(code) ? code : "job_failed", detail, hint, more),
        ),
      );
    });
    // Ignore errors on stdin: a job that fails at once exits without reading it.
    child.stdin?.on("error", () => undefined).end(input);
    // At the lowest priority, a job hardly runs on a busy machine. This throws if the child has already exited.
    tryOrUndefined(() => child.pid && setPriority(child.pid, constants.priority.PRIORITY_BELOW_NORMAL));
  });
}
