import { spawnSync } from "node:child_process";

/** The command that a service keeps running, with its PATH and output file. Every path is absolute. */
export interface ServiceJob {
  command: [program: string, ...args: string[]];
  searchPath: string;
  outputFile: string;
}

/**
 * Controls one service through launchd or systemd. Methods throw if the service manager is missing or reports an
 * error.
 */
export interface ServiceManager {
  file: string;
  /** Advice for the user on what else is needed for the service to run unattended. */
  advice: string;
  render(job: ServiceJob): string;
  /** Starts the service from its file, replacing any running version, and makes it start at each login. */
  start(): Promise<void>;
  /** Stops the service, and keeps it from starting at later logins. */
  stop(): Promise<void>;
  /** Tells the service manager that the service's file has been deleted. */
  reloadAfterRemoval(): void;
  pid(): number | undefined;
}

export const RESTART_SECONDS = 10;
export const STOP_SECONDS = 20;

const COMMAND_TIMEOUT_MS = 60_000;

/**
 * Returns two functions that run `launchctl` or `systemctl`. `run` returns the exit status, and `runOrThrow` throws if
 * it is not 0.
 */
export function commandRunner(program: string, hint: string) {
  function run(...args: string[]) {
    const { error, status, stdout, stderr } = spawnSync(program, args, {
      encoding: "utf8",
      timeout: COMMAND_TIMEOUT_MS,
    });
    const { code } = (error ?? {}) as { code?: string };
    if (code === "ENOENT")
      throw new Error(
        `There is no ${program} on the PATH, so Docket cannot manage a service here. ` +
          "Have another supervisor run `docket serve --service`.",
      );
    if (error) throw new Error(`${program} could not be run (${code ?? "unknown cause"}).`, { cause: error });
    return { status, stdout, stderr };
  }

  function runOrThrow(...args: string[]): string {
    const { status, stdout, stderr } = run(...args);
    if (status === 0) return stdout;
    const output = (stderr || stdout).trim() || `It ended with status ${status ?? "unknown"}.`;
    throw new Error(`\`${[program, ...args].join(" ")}\` failed: ${output}\n${hint}`);
  }

  return { run, runOrThrow };
}
