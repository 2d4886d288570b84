import { type QueryClient, useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { OperationName } from "@/lib/contracts/operations";
import { API_ROOT, PULSE } from "@/lib/contracts/protocol";
import { useMay } from "./desk";
import { noteServerLost } from "./go";
import { isSending } from "./use-send";

export type Connection = "connecting" | "live" | "lost" | "not allowed";
type News = Connection | "changed" | "work changed" | "who is there";

const SHARED = "docket-live";
const RETRY_MS = 1000;
const REST_MS = 250;
/** Most events are work on a card, which leaves these reads as they were. */
const APART_FROM_WORK: unknown[] = ["getMe", "getSettings", "listBackups"] satisfies OperationName[];
const WORK = /^(case|task|run|evidence|comment|claim|lease|handoff)\./;

/** Keeps every query fresh. One tab holds the stream and tells the rest, since a browser allows a host six connections. */
export function useLive(): Connection {
  const client = useQueryClient();
  // The stream is the history as it happens. Without that, the queries' own interval has to do.
  const allowed = useMay("listEvents");
  const [connection, setConnection] = useState<Connection>("connecting");

  useEffect(() => {
    if (!allowed) return;
    const closed = new AbortController();
    const tabs = new BroadcastChannel(SHARED);
    const refresh = refresher(client, closed.signal);
    let held: Connection | undefined;

    const hear = (news: News) => {
      if (news === "who is there") {
        if (held) tabs.postMessage(held);
        return;
      }
      if (news !== "changed" && news !== "work changed") {
        setConnection(news);
        noteServerLost(news === "lost");
      }
      // On connecting, because changes may have been missed. On losing it, because the sign-in may be what ended.
      refresh(news === "work changed");
    };
    const tell = (news: News) => {
      if (news === held) return;
      if (news === "live" || news === "lost") held = news;
      hear(news);
      tabs.postMessage(news);
    };

    tabs.onmessage = (message: MessageEvent<News>) => hear(message.data);
    tabs.postMessage("who is there");
    navigator.locks
      .request(SHARED, { signal: closed.signal }, () => stream(tell, closed.signal))
      .catch(() => undefined);
    return () => {
      closed.abort();
      tabs.close();
    };
  }, [client, allowed]);

  return allowed ? connection : "not allowed";
}

async function stream(tell: (news: News) => void, until: AbortSignal): Promise<void> {
  while (!until.aborted) {
    const source = new EventSource(`${API_ROOT}/live`);
    const ended = new AbortController();
    await new Promise((resolve) => {
      source.onopen = () => tell("live");
      source.onmessage = ({ data }: MessageEvent<string>) =>
        tell(WORK.test((JSON.parse(data) as { type: string }).type) ? "work changed" : "changed");
      source.addEventListener(PULSE, () => tell("changed"));
      source.onerror = () => {
        tell("lost");
        source.close();
        setTimeout(resolve, RETRY_MS);
      };
      until.addEventListener("abort", resolve, { signal: ended.signal });
    });
    ended.abort();
    source.close();
  }
}

/** Reads again at once, then rests, so that a burst of changes costs a few reads and the last is never missed. */
function refresher(client: QueryClient, until: AbortSignal): (isWork: boolean) => void {
  let wanted = false;
  let onlyWork = true;
  let running = false;
  const readAgain = () => {
    const spared = onlyWork ? APART_FROM_WORK : [];
    onlyWork = true;
    return client.invalidateQueries({
      predicate: ({ queryKey: [name] }) => !spared.includes(name),
      // A hidden tab only marks its data as old, and reads it when it is shown.
      refetchType: document.hidden ? "none" : "active",
    });
  };
  const run = async () => {
    running = true;
    while (wanted && !until.aborted) {
      wanted = isSending();
      if (!wanted) await readAgain();
      await new Promise((resolve) => setTimeout(resolve, REST_MS));
    }
    running = false;
  };
  return (isWork) => {
    wanted = true;
    onlyWork &&= isWork;
    if (!running) void run();
  };
}
