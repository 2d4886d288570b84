import { DOWNLOAD_MEDIA_TYPE, mediaTypeForFileName } from "@/lib/contracts/media";
import { PROBLEM_MEDIA_TYPE, refusalToProblem } from "@/lib/contracts/problem";
import type { RefusedDecision } from "@/lib/domain/decision";

const NOT_CACHED = { "cache-control": "no-store" };

/** Next.js drops Content-Length from a route handler's response, so it travels under this name to the guard. */
export const BODY_LENGTH_HEADER = "docket-body-length";

export function problemResponse({ refusal }: RefusedDecision): Response {
  const problem = refusalToProblem(refusal);
  return textResponse(problem.status, JSON.stringify(problem), {
    "content-type": PROBLEM_MEDIA_TYPE,
    ...(problem.status === 401 && { "www-authenticate": "Bearer" }),
    ...(problem.status === 429 && { "retry-after": String(refusal.facts?.retryAfter) }),
  });
}

export function successResponse(status: number, value: unknown, headers: Record<string, string>): Response {
  if (value === null) return new Response(null, { status: 204, headers: { ...NOT_CACHED, ...headers } });
  if (value instanceof File)
    return new Response(value.stream(), {
      status,
      headers: { ...NOT_CACHED, ...headers, ...fileHeaders(value) },
    });
  return typeof value === "string"
    ? textResponse(status, value, { ...headers, "content-type": "text/markdown; charset=utf-8" })
    : textResponse(status, JSON.stringify(value), { ...headers, "content-type": "application/json" });
}

function textResponse(status: number, text: string, headers: Record<string, string>): Response {
  const body = Buffer.from(text);
  return new Response(body, {
    status,
    headers: { ...NOT_CACHED, ...headers, [BODY_LENGTH_HEADER]: String(body.length) },
  });
}

/**
 * Returns the headers for serving a file. The file comes from Docket's own origin, so it is sandboxed: otherwise an
 * SVG could run scripts with the viewer's session.
 */
function fileHeaders({ name }: File): Record<string, string> {
  const type = mediaTypeForFileName(name);
  const encoded = encodeURIComponent(name).replace(
    /['()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16)}`,
  );
  return {
    "content-type": type,
    "content-disposition": `${type === DOWNLOAD_MEDIA_TYPE ? "attachment" : "inline"}; filename*=UTF-8''${encoded}`,
    "content-security-policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'",
  };
}
