import type { IncomingMessage, ServerResponse } from "node:http";

/** One request that the guard has let in, and its response. */
export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  /** HEAD counts as GET, and Node leaves the body out. */
  method: string;
  /** Without a slash at the end of its path. */
  url: URL;
  headers: Pick<Headers, "get">;
  hungUp: AbortSignal;
}

export function exchangeOf(request: IncomingMessage, response: ServerResponse): Exchange {
  const { method = "GET", url = "/" } = request;
  const caller = new AbortController();
  response.once("close", () => response.writableEnded || caller.abort());
  return {
    request,
    response,
    method: method === "HEAD" ? "GET" : method,
    url: new URL(url.replace(/^([^?]*)\/(?=\?|$)/, "$1"), "http://localhost"),
    headers: { get: (name) => request.headers[name.toLowerCase()]?.toString() ?? null },
    hungUp: caller.signal,
  };
}
