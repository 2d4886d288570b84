import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import path from "node:path";
import type { NudgeSendResult } from "@/lib/domain/nudges/adapter";
import { truncateToBytes } from "@/lib/domain/text";
import { envWithoutCredentials } from "../environment";

export interface ProgramInvocation {
  program: string;
  args: string[];
  input?: string;
}

interface ProgramResult {
  /** Whether the nudge was delivered, judging by how the program exited. */
  sending: NudgeSendResult;
  output: string;
}

const MAX_OUTPUT_CHARACTERS = 16_384;
/** The exit status that the `timeout` command uses when it stops a program. */
const TIMEOUT_EXIT_CODE = 124;
/** A shell exits with a status above this when its command was killed by a signal. */
const SIGNAL_EXIT_CODE_BASE = 128;

export function explainMissingProgram(program: string): string | undefined {
  const folders = program.includes("/") ? [""] : (process.env.PATH ?? "").split(path.delimiter);
  return folders.some((folder) => isExecutableFile(path.resolve(folder, program)))
    ? undefined
    : `There is no program "${program}" that Docket can run.`;
}

/**
 * Runs a program that delivers a nudge, without a shell and without Docket's credentials in its environment. Never
 * rejects.
 */
export function runNudgeProgram(
  { program, args, input }: ProgramInvocation,
  timeoutMs: number,
): Promise<ProgramResult> {
  const name = path.basename(program);
  const env = envWithoutCredentials(process.env);

  return new Promise((resolve) => {
    const failToStart = ({ code = "no cause given" }: NodeJS.ErrnoException) =>
      resolve({
        sending: { outcome: "failed", reason: `${name} could not be started (${code}).` },
        output: "",
      });
    let child: ChildProcessWithoutNullStreams;
    try {
      // The program gets its own process group, so that a timeout also kills any processes that it started.
      child = spawn(program, args, { env, detached: true }).on("error", failToStart);
    } catch (error) {
      failToStart(error as NodeJS.ErrnoException);
      return;
    }
    const { pid } = child;
    if (pid === undefined) return;

    let output = "";
    let errors = "";
    child.stdout
      .setEncoding("utf8")
      .on("data", (text: string) => (output = (output + text).slice(-MAX_OUTPUT_CHARACTERS)));
    child.stderr
      .setEncoding("utf8")
      .on("data", (text: string) => (errors = (errors + text).slice(-MAX_OUTPUT_CHARACTERS)));
    // Errors on stdin are ignored, because a program may exit without reading its input.
    child.stdin.on("error", () => undefined).end(input);

    const end = (sending: NudgeSendResult) => {
      clearTimeout(timer);
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
      resolve({ sending, output });
    };
    const exited = () => end(exitStatusToSendResult(name, child.exitCode, errors));
    let timer = setTimeout(() => {
      killGroup(pid);
      end({ outcome: "unknown", reason: `${name} timed out and was stopped.` });
    }, timeoutMs);
    child.on("close", exited).on("exit", () => {
      // After the program exits, wait only briefly for its output, since a process that it left running can hold the
      // pipes open.
      clearTimeout(timer);
      timer = setTimeout(() => setImmediate(exited), 500);
    });
  });
}

function exitStatusToSendResult(name: string, status: number | null, errors: string): NudgeSendResult {
  if (status === 0) return { outcome: "sent" };
  if (status === null) return { outcome: "unknown", reason: `${name} was killed before it finished.` };
  const lastLine = truncateToBytes(errors.trim().split("\n").at(-1) ?? "", 200);
  return {
    outcome: status === TIMEOUT_EXIT_CODE || status > SIGNAL_EXIT_CODE_BASE ? "unknown" : "failed",
    reason: `${name} exited with status ${status}${lastLine ? `: ${lastLine}` : "."}`,
  };
}

function killGroup(pid: number): void {
  try {
    process.kill(-pid, "SIGKILL");
  } catch {
    // The process group has already exited.
  }
}

function isExecutableFile(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
