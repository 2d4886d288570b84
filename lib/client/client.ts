import type { OperationInput, OperationName, OperationOutput } from "@/lib/contracts/operations";
import { ROUTE_TABLE } from "@/lib/contracts/route-table";
import { problemToRefusal, type ProblemDetails, PROBLEM_MEDIA_TYPE } from "@/lib/contracts/problem";
import { API_HEADERS } from "@/lib/contracts/protocol";
import { fillRouteParams } from "@/lib/contracts/routes";
import { throwRefusal, refuse } from "@/lib/domain/decision";

export interface ApiCallOptions {
  signal?: AbortSignal;
  idempotencyKey?: string;
}

export type ApiClient = <N extends OperationName>(
  name: N,
  input: OperationInput<N>,
  options?: ApiCallOptions,
) => Promise<OperationOutput<N>>;

/** The way in which the API client calls `fetch`. The browser wraps it, to add the proof of its sign-in. */
export type FetchLike = (
  url: string,
  request: RequestInit & { headers: Record<string, string> },
) => Promise<Response>;

/** Creates a typed client for Docket's JSON API. When the server refuses a call, the client throws that refusal. */
export function createApiClient(
  origin: string,
  headers: Record<string, string> = {},
  send: FetchLike = (url, request) => fetch(url, { ...request, redirect: "manual" }),
): ApiClient {
  return async (name, input, { signal, idempotencyKey } = {}) => {
    const { method } = ROUTE_TABLE[name];
    const { path, rest } = fillRouteParams(name, input);
    const forWrite = {
      "content-type": "application/json",
      ...(idempotencyKey && { [API_HEADERS.idempotencyKey]: idempotencyKey }),
    };
    const response = await (method === "GET"
      ? send(origin + path + toQueryString(rest), { method, signal, headers })
      : send(origin + path, {
          method,
          signal,
          headers: { ...headers, ...forWrite },
          body: JSON.stringify(rest),
        }));

    return (await readAnswer(response, origin)) as never;
  };
}

async function readAnswer(response: Response, origin: string): Promise<unknown> {
  const type = response.headers.get("content-type") ?? "";
  if (response.status === 204) return null;
  if (type.startsWith(PROBLEM_MEDIA_TYPE))
    throwRefusal({ ok: false, refusal: problemToRefusal((await response.json()) as ProblemDetails) });
  if (response.status < 300) {
    const disposition = response.headers.get("content-disposition");
    if (disposition) return new File([await response.blob()], parseFileName(disposition), { type });
    if (type.startsWith("text/markdown")) return response.text();
    if (type.startsWith("application/json")) return response.json();
  }
  const detail = `${origin} answered ${response.status}, not as Docket does.`;
  return throwRefusal(refuse("internal_error", detail, "Check the address."));
}

function parseFileName(disposition: string): string {
  return decodeURIComponent(/filename\*=UTF-8''([^;]*)/.exec(disposition)?.[1] ?? "file");
}

function toQueryString(fields: Record<string, unknown>): string {
  const query = new URLSearchParams(
    Object.entries(fields).map(([key, value]) => [key, String(value)]),
  ).toString();
  return query && `?${query}`;
}

export function bearerAuthHeader(token: string): Record<string, string> {
  return { authorization: `Bearer ${token}` };
}
