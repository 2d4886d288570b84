import { setTimeout as delay } from "node:timers/promises";
import type { RequestCredential } from "@/lib/auth/request-credential";
import { INPUT_LIMITS } from "@/lib/contracts/limits";
import type { OperationInput, OperationName } from "@/lib/contracts/operations";
import { ACCESS_CHANGED_EVENT, TRANSIENT_CHANGE_EVENT } from "@/lib/contracts/protocol";
import type { EventView } from "@/lib/contracts/views/history";
import type { CurrentUserView } from "@/lib/contracts/views/people";
import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import { refuse, refuseField } from "@/lib/domain/decision";
import { isAtLeastOnScale } from "@/lib/domain/values";
import { getRuntime } from "@/lib/runtime/handle";
import { readRequestCredential } from "./credentials";
import { problemResponse } from "./respond";

const KEEP_ALIVE_MS = 25_000;
/** The first commit of a burst is streamed at once. Later commits are collected for this long and sent together. */
const BATCH_DELAY_MS = 15;
const ACCESS_CHANGED_MESSAGE = `event: ${ACCESS_CHANGED_EVENT}\ndata: {}\n\n`;

/**
 * Streams ledger events to a client as server-sent events. It reads them through `listEvents` with the client's
 * credential, so the stream shows only what the client may see, and ends when the client loses access.
 */
export async function handleLiveEventStream({ headers, signal: hungUp }: Request): Promise<Response> {
  const credential = readRequestCredential(headers);
  const ask = <N extends OperationName>(name: N, input: OperationInput<N>, unprompted = true) =>
    getRuntime().execute({ name, credential, skipRefusalLog: unprompted, readInput: () => input });

  const me = await ask("getMe", {}, false);
  if (!me.ok) return problemResponse(me);
  // A person who may not read the history still gets a stream, because their page must learn when their access
  // changes.
  const hasHistory = credential?.kind !== "cookie" || me.value.actions.includes("listEvents");
  const latest = hasHistory ? await ask("listEvents", { order: "recent", limit: 1 }, false) : undefined;
  if (latest?.ok === false) return problemResponse(latest);
  const head = latest?.value.items[0]?.cursor ?? "0";
  const resumed = headers.get("last-event-id") ?? head;
  if (!/^\d{1,15}$/.test(resumed))
    return problemResponse(refuseField("Last-Event-ID", "That is not the id of an event."));

  const ended = new AbortController();
  const end = () => ended.abort();
  const endings = [hungUp, getRuntime().stopping];
  if (endings.some(({ aborted }) => aborted))
    return problemResponse(
      refuse("ledger_unavailable", "Docket is stopping.", "Connect again when it is back."),
    );
  for (const signal of endings) signal.addEventListener("abort", end, { signal: ended.signal });
  const nextCommit = watchCommits(me.value, credential, ended.signal);
  if (me.value.role === "owner" && credential?.kind === "cookie") getRuntime().trackOpenPage(ended.signal);
  // An id beyond the latest event dates from before a restore, so the stream resumes from the latest.
  let after = Number(resumed) > Number(head) ? head : resumed;

  async function* messages() {
    yield ": connected\n\n";
    for (let idle = ""; !ended.signal.aborted;) {
      const page = hasHistory ? await ask("listEvents", { after, limit: INPUT_LIMITS.page }) : undefined;
      if (!(page ?? (await ask("getMe", {}))).ok) break;
      const { items = [], nextCursor = null } = page?.ok ? page.value : {};
      after = items.at(-1)?.cursor ?? after;
      const text =
        (idle === ACCESS_CHANGED_MESSAGE || items.length === 0 ? idle : "") +
        items.map(formatServerSentEvent).join("");
      if (text) yield text;
      idle = nextCursor ? "" : await nextCommit();
    }
  }

  const source = messages();
  const body = new ReadableStream<Uint8Array>({
    async pull(stream) {
      const { done, value } = await source.next();
      if (done) {
        end();
        stream.close();
      } else stream.enqueue(Buffer.from(value));
    },
    cancel: end,
  });
  return new Response(body, {
    headers: { "content-type": "text/event-stream", "cache-control": "no-store, no-transform" },
  });
}

function formatServerSentEvent({ cursor, stream, sequence, type, actor, at }: EventView): string {
  return `id: ${cursor}\ndata: ${JSON.stringify({ cursor, stream, sequence, type, actor, at })}\n\n`;
}

/**
 * Returns a function that waits for the next commit or keep-alive time. It resolves with any message to send besides
 * the ledger's events: an access change, a pulse that tells the page to refresh, or a keep-alive comment.
 */
function watchCommits(
  me: CurrentUserView,
  credential: RequestCredential | undefined,
  until: AbortSignal,
): () => Promise<string> {
  let pending: string | undefined;
  let wake: (() => void) | undefined;
  const note = (text: string) => {
    if (pending !== ACCESS_CHANGED_MESSAGE) pending = text || (pending ?? "");
    wake?.();
  };
  getRuntime().subscribe(({ transientChange: pulse }) => {
    const isSeen = pulse && isAtLeastOnScale([null, ...SENSITIVITIES], me.maxSensitivity, pulse);
    note(isSeen ? `event: ${TRANSIENT_CHANGE_EVENT}\ndata: {}\n\n` : "");
  }, until);
  // Only other people need to hear of access changes: the owner always sees everything, and an agent has no page to
  // refresh.
  if (credential?.kind === "cookie" && me.role !== "owner")
    getRuntime().watchAccess(credential, () => note(ACCESS_CHANGED_MESSAGE), until);
  until.addEventListener("abort", () => wake?.());

  return async () => {
    await delay(BATCH_DELAY_MS);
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
