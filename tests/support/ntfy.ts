import {
  startMockServer,
  type MockServerBehaviour,
  type RecordedRequest,
  type MockResponse,
} from "./mock-server";

export interface NtfyMessage {
  id: string;
  /** In Unix seconds. */
  time: number;
  event: "message";
  topic: string;
  title?: string;
  message?: string;
  tags?: string[];
  click?: string;
}

/** Only the two that say so keep what was posted. "answer" lets a request through. */
export type NtfyFault = MockServerBehaviour | "answer" | "throttle" | "accept and drop" | "accept and hang";

const refusal = (status: number, error: string): MockResponse => ({ status, body: { http: status, error } });

/** An ntfy server at `server`, and a webhook's receiver at `webhook`. With a token, both ask for it. */
export async function startFakeNtfy({ token, now = Date.now }: { token?: string; now?: () => number } = {}) {
  const messages: NtfyMessage[] = [];
  const hooks: RecordedRequest[] = [];
  const faults: NtfyFault[] = [];
  let lasting: NtfyFault = "answer";
  let forgotten = 0;

  function answer(request: RecordedRequest): MockServerBehaviour {
    const fault = (request.method === "POST" && faults.shift()) || lasting;
    if (fault === "answer") return serve(request);
    if (fault === "throttle") return refusal(429, "limit reached");
    if (fault !== "accept and drop" && fault !== "accept and hang") return fault;
    serve(request);
    return fault === "accept and drop" ? "drop" : "hang";
  }

  function serve(request: RecordedRequest): MockResponse {
    const { method, path, headers, json, text } = request;
    if (token && headers.authorization && headers.authorization !== `Bearer ${token}`)
      return refusal(401, "unauthorized");
    if (path === "/v1/health") return { status: 200, body: { healthy: true } };
    if (token && !headers.authorization) return refusal(403, "forbidden");

    const polled = /^\/([\w-]+)\/json\?(?:.*&)?poll=1/.exec(path)?.[1];
    if (method === "GET" && polled) {
      const cached = messages.slice(forgotten).filter(({ topic }) => topic === polled);
      return { status: 200, body: cached.map((message) => `${JSON.stringify(message)}\n`).join("") };
    }
    if (method === "POST" && path === "/hook") {
      hooks.push(request);
      return { status: 204 };
    }
    if (method !== "POST" || path !== "/") return refusal(404, "page not found");
    if (!/^[\w-]{1,64}$/.test(json?.topic ?? "")) return refusal(400, "invalid topic");
    if (Buffer.byteLength(text) >= 4_096) return refusal(413, "too large");
    messages.push({
      id: `m${messages.length + 1}`,
      time: Math.floor(now() / 1000),
      event: "message",
      ...json,
    });
    return { status: 200, body: messages.at(-1) };
  }

  const { url, requests, close } = await startMockServer(answer);
  return {
    server: url,
    topic: "docket-test",
    webhook: `${url}/hook`,
    /** All that was published. */
    messages,
    /** All that the webhook took. */
    hooks,
    requests,
    close,
    /** One for each of the coming POSTs. */
    next: (...coming: NtfyFault[]) => void faults.push(...coming),
    /** For every request of any method from now on, until it is given "answer". */
    always: (fault: NtfyFault) => void (lasting = fault),
    /** Polling no longer gives what has been published so far. */
    forget: () => void (forgotten = messages.length),
  };
}
export type FakeNtfy = Awaited<ReturnType<typeof startFakeNtfy>>;
