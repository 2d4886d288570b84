import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import path from "node:path";
import type { Sending } from "@/lib/domain/nudges/adapter";
import { clip } from "@/lib/domain/text";

export interface Invocation {
  program: string;
  args: string[];
  input?: string;
}

export interface Ran {
  /** Going by how the program ended. */
  sending: Sending;
  output: string;
}

const KEPT_CHARACTERS = 16_384;
/** What `timeout` exits with. */
const TIMED_OUT = 124;
/** A shell exits with more than this when its command was killed. */
const KILLED = 128;

export function programProblem(program: string): string | undefined {
  const folders = program.includes("/") ? [""] : (process.env.PATH ?? "").split(path.delimiter);
  return folders.some((folder) => canRun(path.resolve(folder, program)))
    ? undefined
    : `There is no program "${program}" that Docket can run.`;
}

/** Without a shell, and without the variables that Docket reads, which can hold credentials. Never rejects. */
export function runProgram({ program, args, input }: Invocation, timeoutMs: number): Promise<Ran> {
  const name = path.basename(program);
  const env = { ...process.env };
  for (const variable of Object.keys(env))
    if (/^(DOCKET_|LINEAR_API_KEY$)/i.test(variable)) Reflect.deleteProperty(env, variable);

  return new Promise((resolve) => {
    const unstarted = ({ code = "no cause given" }: NodeJS.ErrnoException) =>
      resolve({
        sending: { outcome: "failed", reason: `${name} could not be started (${code}).` },
        output: "",
      });
    let child: ChildProcessWithoutNullStreams;
    try {
      // In a group of its own, so that a timeout ends whatever it started too.
      child = spawn(program, args, { env, detached: true }).on("error", unstarted);
    } catch (error) {
      unstarted(error as NodeJS.ErrnoException);
      return;
    }
    const { pid } = child;
    if (pid === undefined) return;

    let output = "";
    let errors = "";
    child.stdout
      .setEncoding("utf8")
      .on("data", (text: string) => (output = (output + text).slice(-KEPT_CHARACTERS)));
    child.stderr
      .setEncoding("utf8")
      .on("data", (text: string) => (errors = (errors + text).slice(-KEPT_CHARACTERS)));
    // A program need not read its input.
    child.stdin.on("error", () => undefined).end(input);

    const end = (sending: Sending) => {
      clearTimeout(timer);
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
      resolve({ sending, output });
    };
    const exited = () => end(sendingOf(name, child.exitCode, errors));
    let timer = setTimeout(() => {
      killGroup(pid);
      end({ outcome: "unknown", reason: `${name} timed out and was stopped.` });
    }, timeoutMs);
    child.on("close", exited).on("exit", () => {
      // Something that it left running can hold its output open for ever.
      clearTimeout(timer);
      timer = setTimeout(() => setImmediate(exited), 500);
    });
  });
}

function sendingOf(name: string, status: number | null, errors: string): Sending {
  if (status === 0) return { outcome: "sent" };
  if (status === null) return { outcome: "unknown", reason: `${name} was killed before it finished.` };
  const said = clip(errors.trim().split("\n").at(-1) ?? "", 200);
  return {
    outcome: status === TIMED_OUT || status > KILLED ? "unknown" : "failed",
    reason: `${name} exited with status ${status}${said ? `: ${said}` : "."}`,
  };
}

function killGroup(pid: number): void {
  try {
    process.kill(-pid, "SIGKILL");
  } catch {
    // It has just ended by itself.
  }
}

function canRun(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
