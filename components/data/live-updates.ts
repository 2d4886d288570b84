import { useQueryClient } from "@tanstack/react-query";
import { createParser } from "eventsource-parser";
import { useEffect, useState, useSyncExternalStore } from "react";
import { ACCESS_CHANGED_EVENT, API_ROOT, TRANSIENT_CHANGE_EVENT } from "@/lib/contracts/protocol";
import { useCan } from "./session";
import { setServerUnreachable } from "./navigation";
import { fetchWithSignInProof, readSignInProof } from "./proof";
import { type DataChangeKind, createThrottledRefetcher } from "./refresh";

export type LiveConnectionState = "connecting" | "live" | "lost" | "not allowed";
type TabMessage = "live" | "lost" | DataChangeKind | "who is there";

const LIVE_CHANNEL_NAME = "docket-live";
const RETRY_MS = 1000;
/**
 * The short delay before reconnecting after a stream ends. A stream also ends when a grant does, and the
 * server is still running then.
 */
const RECONNECT_MS = 100;
const CARD_EVENT_TYPES = /^(case|task|run|evidence|comment|claim|lease|handoff)\./;

/**
 * Refetches queries when the server reports a change. One tab holds the event stream and relays it to the
 * others, because a browser allows only six connections to a host.
 */
export function useLiveUpdates(): LiveConnectionState {
  const client = useQueryClient();
  // For a user who may not read the history, the stream reports only access changes, and queries rely on
  // polling.
  const hasHistory = useCan("listEvents");
  // A stream is tied to one sign-in, so reconnect when another tab signs in again and stores a new proof.
  const proof = useSyncExternalStore(subscribeToStorage, readSignInProof);
  const [connection, setConnection] = useState<LiveConnectionState>("connecting");

  useEffect(() => {
    const closed = new AbortController();
    const tabs = new BroadcastChannel(LIVE_CHANNEL_NAME);
    const refresh = createThrottledRefetcher(client, closed.signal);
    let lastState: TabMessage | undefined;

    const receive = (message: TabMessage) => {
      if (message === "who is there") {
        if (lastState) tabs.postMessage(lastState);
      } else if (message === "live" || message === "lost") {
        setConnection(message);
        setServerUnreachable(message === "lost");
        // Refetch on connecting, because changes may have been missed while disconnected.
        if (message === "live") refresh("anything");
      } else refresh(message);
    };
    const broadcast = (message: TabMessage) => {
      if (message === lastState || closed.signal.aborted) return;
      if (message === "live" || message === "lost") lastState = message;
      receive(message);
      tabs.postMessage(message);
    };

    tabs.onmessage = ({ data }: MessageEvent<TabMessage>) => receive(data);
    tabs.postMessage("who is there");
    navigator.locks
      .request(LIVE_CHANNEL_NAME, { signal: closed.signal }, () => stayConnected(broadcast, closed.signal))
      .catch(() => undefined);
    return () => {
      closed.abort();
      tabs.close();
    };
  }, [client, hasHistory, proof]);

  return hasHistory || connection === "lost" ? connection : "not allowed";
}

function subscribeToStorage(changed: () => void): () => void {
  addEventListener("storage", changed);
  return () => removeEventListener("storage", changed);
}

async function stayConnected(broadcast: (message: TabMessage) => void, until: AbortSignal): Promise<void> {
  for (let isFirst = true; !until.aborted; isFirst = false) {
    // The stream is read with fetch because EventSource cannot send the sign-in proof header.
    const request = { method: "GET", headers: {}, signal: until };
    const response = await fetchWithSignInProof(`${API_ROOT}/live`, request).catch(() => undefined);
    if (response?.ok && response.body) {
      broadcast("live");
      if (!isFirst) broadcast("access");
      await readEventStream(response.body, broadcast).catch(() => undefined);
    } else broadcast(response?.status === 401 ? "access" : "lost");
    await new Promise((resolve) => setTimeout(resolve, response?.ok ? RECONNECT_MS : RETRY_MS));
  }
}

async function readEventStream(
  body: NonNullable<Response["body"]>,
  broadcast: (change: DataChangeKind) => void,
): Promise<void> {
  const parser = createParser({
    onEvent({ event, data }) {
      if (event === ACCESS_CHANGED_EVENT) broadcast("access");
      else if (event === TRANSIENT_CHANGE_EVENT) broadcast("anything");
      else
        broadcast(CARD_EVENT_TYPES.test((JSON.parse(data) as { type: string }).type) ? "work" : "anything");
    },
  });
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  for (let chunk; !(chunk = await reader.read()).done;) parser.feed(chunk.value);
  // The server closes a stream when its user loses access, so treat the end of the stream as an access
  // change.
  broadcast("access");
}
