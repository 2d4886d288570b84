import http from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export interface RecordedRequest {
  method: string;
  /** With its query. */
  path: string;
  headers: http.IncomingHttpHeaders;
  text: string;
  /** Undefined unless the text is JSON. */
  json: any;
}

export interface MockResponse {
  status: number;
  headers?: Record<string, string>;
  /** A string is sent as it is, and anything else as JSON. */
  body?: unknown;
}

/** Besides a reply: say nothing, close the connection, or close it halfway through a 200. */
export type MockServerBehaviour = MockResponse | "hang" | "drop" | "break off";

/** A server on a free port of 127.0.0.1, which notes each request. */
export async function startMockServer(answer: (request: RecordedRequest) => MockServerBehaviour) {
  const requests: RecordedRequest[] = [];
  const server = http.createServer(async (request, response) => {
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    const { method = "", url: path = "", headers } = request;
    const heard = { method, path, headers, text: body, json: parsed(body) };
    requests.push(heard);
    const conduct = answer(heard);
    if (conduct === "hang") return;
    if (conduct === "drop") response.destroy();
    else if (conduct === "break off") response.writeHead(200).write('{"', () => response.destroy());
    else
      response
        .writeHead(conduct.status, { "Content-Type": "application/json", ...conduct.headers })
        .end(typeof conduct.body === "string" ? conduct.body : JSON.stringify(conduct.body));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    close: () => new Promise<void>((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
