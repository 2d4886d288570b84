import { pipeline } from "node:stream/promises";
import { setTimeout as delay } from "node:timers/promises";
import { LIMITS } from "@/lib/contracts/limits";
import type { Input, OperationName } from "@/lib/contracts/operations";
import { PULSE } from "@/lib/contracts/protocol";
import type { EventView } from "@/lib/contracts/views/history";
import type { Me } from "@/lib/contracts/views/people";
import { SENSITIVITIES } from "@/lib/domain/authority/sensitivity";
import { accept, type Decision, refuseField } from "@/lib/domain/decision";
import { atLeast } from "@/lib/domain/values";
import { runtime } from "@/lib/runtime/handle";
import { credentialOf } from "./credentials";
import type { Exchange } from "./exchange";

const KEEP_ALIVE_MS = 25_000;
/** The first commit of a burst is sent at once, and the rest in one go this much later. */
const GATHER_MS = 15;

/** Events are read back through `listEvents`, so the stream shows what its caller may see, for as long as it may. */
export async function handleLive({ headers, hungUp, response }: Exchange): Promise<Decision> {
  const credential = credentialOf(headers);
  const ask = <N extends OperationName>(name: N, input: Input<N>) =>
    runtime().execute({ name, credential, readInput: () => input });

  const me = await ask("getMe", {});
  if (!me.ok) return me;
  const latest = await ask("listEvents", { order: "recent", limit: 1 });
  if (!latest.ok) return latest;
  const head = latest.value.items[0]?.cursor ?? "0";
  const resumed = headers.get("last-event-id") ?? head;
  if (!/^\d{1,15}$/.test(resumed)) return refuseField("Last-Event-ID", "That is not the id of an event.");

  const ended = new AbortController();
  const end = () => ended.abort();
  for (const signal of [hungUp, runtime().stopping])
    signal.addEventListener("abort", end, { signal: ended.signal });
  const nextCommit = watchCommits(me.value, ended.signal);
  if (me.value.role === "owner" && credential?.kind === "cookie") runtime().boardIsOpen(ended.signal);
  // An id from the future was given out by a ledger that has since been restored.
  let after = Number(resumed) > Number(head) ? head : resumed;

  async function* messages() {
    yield ": connected\n\n";
    for (let idle = ""; !ended.signal.aborted;) {
      const page = await ask("listEvents", { after, limit: LIMITS.page });
      if (!page.ok) break;
      after = page.value.items.at(-1)?.cursor ?? after;
      const text = page.value.items.map(message).join("") || idle;
      if (text) yield text;
      idle = page.value.nextCursor ? "" : await nextCommit();
    }
  }

  response.writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-store, no-transform" });
  // Every stream that the server does not end is ended by its reader hanging up.
  await pipeline(messages, response).catch(() => undefined);
  end();
  return accept();
}

function message({ cursor, stream, sequence, type, actor, at }: EventView): string {
  return `id: ${cursor}\ndata: ${JSON.stringify({ cursor, stream, sequence, type, actor, at })}\n\n`;
}

/** Gives a function that waits for a commit, and answers with what to send if it brought no visible event. */
function watchCommits(me: Me, until: AbortSignal): () => Promise<string> {
  let pending: string | undefined;
  let wake: (() => void) | undefined;
  runtime().subscribe(({ pulse }) => {
    pending =
      pulse && atLeast([null, ...SENSITIVITIES], me.maxSensitivity, pulse)
        ? `event: ${PULSE}\ndata: {}\n\n`
        : (pending ?? "");
    wake?.();
  }, until);
  until.addEventListener("abort", () => wake?.());

  return async () => {
    await delay(GATHER_MS);
    if (pending === undefined && !until.aborted) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        wake = resolve;
        timer = setTimeout(resolve, KEEP_ALIVE_MS);
      });
      clearTimeout(timer);
    }
    const text = pending ?? ": still here\n\n";
    pending = undefined;
    return text;
  };
}
