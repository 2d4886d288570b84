import { readFileSync } from "node:fs";
import type { CallOptions, Client } from "@/lib/client/client";
import { giveUp } from "@/lib/client/give-up";
import { everyItem } from "@/lib/client/pages";
import { LIMITS } from "@/lib/contracts/limits";
import type { Input } from "@/lib/contracts/operations";
import type { EffectView } from "@/lib/contracts/views/effects";
import type { LeaseView } from "@/lib/contracts/views/runs";
import type { EvidenceType } from "@/lib/domain/review/evidence";
import { pick } from "@/lib/domain/values";
import { connect, outlastingRestart } from "./connect";
import { type CommonOptions, EXIT, print } from "./output";

type Options<T = object> = CommonOptions & { claim?: string; idempotencyKey?: string } & T;

export async function next(id: string | undefined, options: Options<{ wait?: number; lease?: number }>) {
  const client = connect(options, "agent");
  const asked = { leaseSeconds: options.lease };
  const claim = await (id
    ? client("claimTask", { id, ...asked }, keyed(options))
    : claimWithin(client, options.wait ?? 0, asked, keyed(options)));
  if (!claim) process.exitCode = EXIT.noWork;
  print(
    options,
    claim,
    claim
      ? (options.json ? "" : await packetOf(client, claim.taskId)).trimEnd()
      : "There is no work for you just now.",
  );
}

/** The server waits less than a minute at a time. */
export async function claimWithin(
  client: Client,
  seconds: number,
  asked: Input<"claimNext">,
  { signal, idempotencyKey }: CallOptions,
) {
  for (let left = seconds, round = 0; ; left -= LIMITS.waitSeconds, round++) {
    const waitSeconds = Math.min(left, LIMITS.waitSeconds);
    const claim = await client(
      "claimNext",
      { ...asked, waitSeconds },
      { signal, idempotencyKey: idempotencyKey && `${idempotencyKey}:${round}` },
    );
    if (claim || left <= waitSeconds) return claim;
  }
}

export async function packetOf(client: Client, id: string): Promise<string> {
  return (await client("getPacket", { id, format: "markdown" })) as string;
}

export async function packet(ref: string | undefined, options: Options<{ budget?: number }>) {
  const client = connect(options, "anybody");
  const id = ref ?? (await ownLease(client, options.claim)).taskId;
  const answer = await client("getPacket", {
    id,
    budget: options.budget,
    format: options.json ? "json" : "markdown",
  });
  print(options, answer, typeof answer === "string" ? answer.trimEnd() : "");
}

export async function heartbeat(words: string[], options: Options<{ plan?: string }>) {
  const [client, id] = await holding(options);
  if (options.plan !== undefined) await client("postPlan", { id, text: options.plan });
  const claim = await client("heartbeat", { id, progress: words.join(" ") || undefined });
  const stale = claim.staleSince
    ? ` What you were told changed at ${claim.staleSince}: read \`docket packet\` again.`
    : "";
  print(options, claim, `${claim.taskRef} is yours until ${claim.leaseUntil ?? "you give it up"}.${stale}`);
}

export async function evidence(
  type: EvidenceType,
  location: string,
  options: Options<{ description: string; method: string; exitCode?: number; digest?: string }>,
) {
  const [client, id] = await holding(options);
  const offered = {
    type,
    location,
    verificationMethod: options.method,
    ...pick(options, ["description", "exitCode", "digest"]),
  };
  const added = await client("addEvidence", { id, ...offered }, keyed(options));
  print(options, added, `Added ${added.id} (${added.check}). ${added.checkDetail ?? ""}`.trim());
}

export async function submit(file: string | undefined, options: Options) {
  const report = await readJson(file);
  const [client, id] = await holding(options);
  const submission = await client("submit", { ...(report as Input<"submit">), id }, keyed(options));
  const doubts = submission.evidence.flatMap(({ check, checkDetail, location }) =>
    check !== "passed" && checkDetail ? `${location} is ${check}: ${checkDetail}` : [],
  );
  print(
    options,
    submission,
    [`Submitted as ${submission.outcome}. The task is now ${submission.taskStatus}.`, ...doubts].join("\n"),
  );
}

export async function release(
  words: string[],
  options: Options<{ failed?: boolean; waitingOn?: string; until?: string }>,
) {
  const [client, id] = await holding(options);
  const { failed, waitingOn: on, until } = options;
  const reason = words.join(" ") || (on ?? "Released without a reason");
  const claim = await giveUp(
    client,
    { id, reason, failed, wait: (on ?? until) === undefined ? undefined : { on: on ?? reason, until } },
    keyed(options),
  );
  print(options, claim, `Released ${claim.taskRef}. It is now ${claim.taskStatus}.`);
}

export async function requestEffect(effect: string, target: string, options: Options<{ summary: string }>) {
  const [client, id] = await holding(options);
  printEffect(
    options,
    await client("requestEffect", { id, effect, target, summary: options.summary }, keyed(options)),
  );
}

export async function awaitEffect(id: string, options: Options<{ wait: number }>) {
  const answer = await connect(options, "agent")("getEffect", { id, waitSeconds: options.wait });
  if (answer.state !== "approved") process.exitCode = EXIT.failed;
  printEffect(options, answer);
}

export async function markEffectUsed(id: string, options: Options) {
  printEffect(options, await connect(options, "agent")("markEffectUsed", { id }, keyed(options)));
}

function printEffect(options: Options, effect: EffectView): void {
  print(options, effect, `${effect.id} is ${effect.state}. ${effect.comment ?? ""}`.trim());
}

function keyed({ idempotencyKey }: Options): CallOptions {
  return { idempotencyKey };
}

async function holding(options: Options): Promise<[Client, string]> {
  const plain = connect(options, "agent");
  const client = process.env.DOCKET_CLAIM ? outlastingRestart(plain) : plain;
  return [client, options.claim ?? (await ownLease(client)).claimId];
}

/** The one that is named, or else the only one that the caller holds. */
async function ownLease(client: Client, claimId?: string): Promise<LeaseView> {
  const me = await client("getMe", {});
  const own: LeaseView[] = [];
  for await (const lease of everyItem((page) => client("listLeases", page)))
    if (claimId ? lease.claimId === claimId : lease.holder.id === me.id) own.push(lease);

  const live = own.filter((lease) => claimId ?? !lease.endedAt);
  if (live.length > 1) throw new Error(`You hold several claims; name one with --claim: ${listed(live)}.`);
  if (live[0]) return live[0];
  const ended =
    own.length > 0
      ? ` To leave a note on one that has ended, run \`docket release REASON --claim\` with ${listed(own)}.`
      : "";
  throw new Error(`You hold no live claim; take one with \`docket next\`.${ended}`);
}

function listed(leases: LeaseView[]): string {
  return leases.map(({ claimId, taskRef }) => `${claimId} (${taskRef})`).join(", ");
}

async function readJson(file: string | undefined): Promise<object> {
  const fromStdin = file === undefined || file === "-";
  if (fromStdin && process.stdin.isTTY)
    throw new Error(
      "Give the submission as JSON, in a file or on stdin; `docket submit --help` shows its form.",
    );
  try {
    const bytes = fromStdin ? Buffer.concat((await process.stdin.toArray()) as Buffer[]) : readFileSync(file);
    // Some shells on Windows write UTF-16.
    const value: unknown = JSON.parse(
      new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8", { fatal: true }).decode(bytes),
    );
    if (typeof value === "object" && value !== null && !Array.isArray(value)) return value;
    throw new Error("it is not an object");
  } catch (cause) {
    throw new Error(
      `The submission could not be read as JSON (${(cause as Error).message}); \`docket submit --help\` shows its form.`,
      { cause },
    );
  }
}
