import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { DOWNLOAD, mediaTypeOf } from "@/lib/contracts/media";
import { PROBLEM_TYPE, toProblem } from "@/lib/contracts/problem";
import type { Refused } from "@/lib/domain/decision";

const NOT_CACHED = { "cache-control": "no-store" };

export function sendProblem(response: ServerResponse, { refusal }: Refused): void {
  const problem = toProblem(refusal);
  sendText(response, problem.status, JSON.stringify(problem), {
    "content-type": PROBLEM_TYPE,
    ...(problem.status === 401 && { "www-authenticate": "Bearer" }),
    ...(problem.status === 429 && { "retry-after": String(refusal.facts?.retryAfter) }),
  });
}

export async function sendValue(
  response: ServerResponse,
  status: number,
  value: unknown,
  headers: OutgoingHttpHeaders,
): Promise<void> {
  if (value === null) response.writeHead(204, { ...NOT_CACHED, ...headers }).end();
  else if (value instanceof File) {
    response.writeHead(status, { ...NOT_CACHED, ...headers, ...fileHeaders(value) });
    // A reader may hang up, and the file may change meanwhile. Either ends the connection, and nothing else.
    await pipeline(value.stream(), response).catch(() => undefined);
  } else if (typeof value === "string")
    sendText(response, status, value, { ...headers, "content-type": "text/markdown; charset=utf-8" });
  else sendText(response, status, JSON.stringify(value), { ...headers, "content-type": "application/json" });
}

function sendText(
  response: ServerResponse,
  status: number,
  text: string,
  headers: OutgoingHttpHeaders,
): void {
  const body = Buffer.from(text);
  response.writeHead(status, { ...NOT_CACHED, ...headers, "content-length": body.length }).end(body);
}

/** A file is served from Docket's own origin, so it is sandboxed: an SVG could otherwise run script as the reader. */
function fileHeaders({ name }: File): Record<string, string> {
  const type = mediaTypeOf(name);
  const encoded = encodeURIComponent(name).replace(
    /['()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16)}`,
  );
  return {
    "content-type": type,
    "content-disposition": `${type === DOWNLOAD ? "attachment" : "inline"}; filename*=UTF-8''${encoded}`,
    "content-security-policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'",
  };
}
