import { spawnSync } from "node:child_process";

/** What is to be kept running. Every path is absolute. */
export interface Job {
  command: [program: string, ...args: string[]];
  searchPath: string;
  output: string;
}

/** One service, as launchd or systemd knows it. A method throws if the manager is missing or refuses. */
export interface Manager {
  file: string;
  /** What else it takes for the service to run with nobody there. */
  advice: string;
  render(job: Job): string;
  /** Starts what the file says, in place of any earlier version, now and at each login. */
  start(): Promise<void>;
  /** Stops it, now and for later logins. */
  stop(): Promise<void>;
  /** Tells the manager that the file is gone. */
  forget(): void;
  pid(): number | undefined;
}

export const RESTART_SECONDS = 10;
export const STOP_SECONDS = 20;

const ANSWER_MS = 60_000;

/** Gives the ways to call a manager's own program. */
export function controlWith(program: string, hint: string) {
  function attempt(...args: string[]) {
    const { error, status, stdout, stderr } = spawnSync(program, args, {
      encoding: "utf8",
      timeout: ANSWER_MS,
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

  function demand(...args: string[]): string {
    const { status, stdout, stderr } = attempt(...args);
    if (status === 0) return stdout;
    const said = (stderr || stdout).trim() || `It ended with status ${status ?? "unknown"}.`;
    throw new Error(`\`${[program, ...args].join(" ")}\` failed: ${said}\n${hint}`);
  }

  return { attempt, demand };
}
