import { randomUUID } from "node:crypto";
import { once } from "node:events";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { ApiClient } from "@/lib/client/client";
import { releaseClaimKeepingReason } from "@/lib/client/release-claim";
import { INPUT_LIMITS } from "@/lib/contracts/limits";
import type { ClaimView } from "@/lib/contracts/views/runs";
import { getRefusalFromError } from "@/lib/domain/decision";
import { type ClaimEndReason, CLAIM_END_REASONS } from "@/lib/domain/leases/claim";
import { formatCount } from "@/lib/domain/text";
import { pick } from "@/lib/domain/values";
import { envWithoutCredentials } from "@/lib/integrations/environment";
import { PACKAGE_ROOT } from "@/lib/runtime/root";
import { waitAndClaimNext, fetchPacketMarkdown } from "../agent";
import { resolveUrlAndSecret, connect } from "../connect";
import { type CliOptions, EXIT_CODES, formatError, printToStderr, printJson } from "../output";
import { type AgentProcess, startAgentProcess } from "./agent-process";
import { isTransientError, keepLeaseAlive } from "./keep-lease";

interface WorkOptions extends CliOptions {
  once?: boolean;
  wait?: number;
  lease: number;
}

interface Runner {
  client: ApiClient;
  command: string[];
  options: WorkOptions;
  interrupted: AbortSignal;
  /**
   * The tasks that the agent released. They are not claimed again until they change, since it would only release them
   * again.
   */
  declined: { id: string; version: number }[];
}

const RETRY_MS = 1000;
const MAX_BACKOFF_MS = 60_000;

/**
 * Claims tasks and runs the agent's command for each. The command comes only from the command line, and a task reaches
 * it only as text on stdin, so a task cannot choose what is run.
 */
export async function runWork(command: string[], options: WorkOptions) {
  const interrupt = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => interrupt.abort());
  const runner = {
    client: connect(options, "agent"),
    command,
    options,
    interrupted: interrupt.signal,
    declined: [],
  };
  // This call makes a wrong token or URL fail at once, instead of being retried.
  await runner.client("getMe", {});

  const runs: { claimId: string; taskRef: string; ending: ClaimEndReason | null }[] = [];
  for (let failures = 0; !interrupt.signal.aborted;) {
    const claim = await claimNextTask(runner);
    if (!claim) break;
    printToStderr(`${claim.taskRef}: claimed. ${claim.title}`);
    const ending = await runClaimedTask(runner, claim);
    runs.push({ claimId: claim.id, taskRef: claim.taskRef, ending });
    printToStderr(`${claim.taskRef}: ${ending ?? "left to expire"}.`);
    if (options.once) break;
    // Back off after failures. Otherwise a command that always fails would block every task within seconds.
    failures = ending === "failed" ? failures + 1 : 0;
    if (failures > 0) await pause(runner, Math.min(250 * 2 ** failures, MAX_BACKOFF_MS));
  }

  const submitted = runs.filter(({ ending }) => ending === "submitted").length;
  if (!interrupt.signal.aborted && runs.length === 0) process.exitCode = EXIT_CODES.noWork;
  else if (!interrupt.signal.aborted && options.once && submitted === 0) process.exitCode = EXIT_CODES.failed;
  if (options.json) printJson({ runs });
  else printToStderr(`${formatCount(runs.length, "run")}, ${submitted} submitted.`);
}

async function claimNextTask(runner: Runner): Promise<ClaimView | null> {
  const { client, options, interrupted: signal } = runner;
  const seconds = options.wait ?? (options.once ? 0 : Infinity);
  for (let told = "", idempotencyKey = randomUUID(); !signal.aborted;) {
    try {
      // Every retry uses the same idempotency key, so a claim whose response was lost is returned again and not left
      // to expire.
      return await waitAndClaimNext(
        client,
        seconds,
        { leaseSeconds: options.lease, except: runner.declined.slice(-INPUT_LIMITS.list) },
        { signal, idempotencyKey },
      );
    } catch (error) {
      if (runner.interrupted.aborted) break;
      const paused = getRefusalFromError(error)?.code === "not_eligible";
      if (options.once || !(paused || isTransientError(error))) throw error;
      if (told !== formatError(error)) printToStderr(`${(told = formatError(error))} Waiting.`);
      await pause(runner, RETRY_MS);
    }
  }
  return null;
}

async function runClaimedTask(runner: Runner, claim: ClaimView): Promise<ClaimEndReason | null> {
  const { client, command, options, interrupted } = runner;
  const over = new AbortController();
  let child: AgentProcess | undefined;
  let hadEnded: ClaimEndReason | undefined;
  let outcome = { reason: "The runner could not fetch the task's packet.", failed: false };
  try {
    const input = await fetchPacketMarkdown(client, claim.taskId);
    outcome.reason = "The runner could not start its command.";
    if (!interrupted.aborted)
      child = startAgentProcess(command, {
        input,
        env: buildAgentEnvironment(options, claim),
        quiet: options.json,
      });
    const stopped = { reason: "The runner was stopped.", failed: false };
    outcome = !child
      ? stopped
      : await Promise.race([
          child.ended.then((how) => ({ reason: `The command ${how} without submitting.`, failed: true })),
          keepLeaseAlive(client, claim, over.signal).then((why) => ({
            reason: `${why} The runner stopped the command.`,
            failed: true,
          })),
          once(interrupted, "abort", { signal: over.signal }).then(() => stopped),
        ]);
  } catch (error) {
    // Only a command that cannot be started stops the runner. A failure to fetch the packet just releases the task.
    if (child) throw error;
    printToStderr(`${outcome.reason} ${formatError(error)}`);
  } finally {
    over.abort();
    await child?.stop();
    hadEnded = await releaseWithRetry(runner, claim, outcome);
  }
  const task = await client("getTask", { id: claim.taskId }).catch(() => undefined);
  // A worker can no longer read a private task once it is accepted, so fall back on the ending that the release
  // reported.
  const ending = task?.runs.find(({ id }) => id === claim.id)?.ending ?? hadEnded ?? null;
  if (task && ending === "released" && task.status === "ready")
    runner.declined.push(pick(task, ["id", "version"]));
  return ending;
}

/**
 * Releases the claim, retrying on temporary errors. A claim that was submitted stays submitted. Returns how the claim
 * ended, or undefined if the server could not say.
 */
async function releaseWithRetry(
  runner: Runner,
  { id, leaseSeconds }: ClaimView,
  outcome: { reason: string; failed: boolean },
): Promise<ClaimEndReason | undefined> {
  const deadline = performance.now() + leaseSeconds * 1000;
  for (;;) {
    try {
      return (await releaseClaimKeepingReason(runner.client, { id, ...outcome })).ending ?? undefined;
    } catch (error) {
      if (!isTransientError(error))
        return CLAIM_END_REASONS.find((ending) => ending === getRefusalFromError(error)?.facts?.ending);
      if (runner.interrupted.aborted || performance.now() >= deadline) return undefined;
    }
    await pause(runner, RETRY_MS);
  }
}

/**
 * Builds the agent's environment. Its only DOCKET_ variables are the URL, token and claim id, so it receives no other
 * Docket credential and is not told where the home folder is.
 */
function buildAgentEnvironment(options: WorkOptions, claim: ClaimView): NodeJS.ProcessEnv {
  const { url, secret } = resolveUrlAndSecret(options, "agent");
  const inherited = envWithoutCredentials(process.env);
  // Docket's own script goes at the end of PATH, so that the agent can run `docket` even where it is not installed.
  const PATH = [process.env.PATH, path.join(PACKAGE_ROOT, "bin", "path"), path.dirname(process.execPath)]
    .filter(Boolean)
    .join(path.delimiter);
  return { ...inherited, PATH, DOCKET_URL: url, DOCKET_TOKEN: secret, DOCKET_CLAIM: claim.id };
}

function pause({ interrupted }: Runner, ms: number): Promise<void> {
  return sleep(ms, undefined, { signal: interrupted }).catch(() => undefined);
}
