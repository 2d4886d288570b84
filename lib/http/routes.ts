import type { Operation } from "@/lib/contracts/operation";
import { operations } from "@/lib/contracts/operations";
import { API_HEADERS } from "@/lib/contracts/protocol";
import { matchRoute, allowedMethodsForPath } from "@/lib/contracts/routes";
import { throwRefusal, refuse, type RefusedDecision, refuseField } from "@/lib/domain/decision";
import { getRuntime } from "@/lib/runtime/handle";
import { readJsonBody } from "./body";
import { readRequestCredential, formatSessionCookie } from "./credentials";
import { problemResponse, successResponse } from "./respond";

/** The route handler of the JSON API. It finds the operation that the method and path name, and runs it. */
export async function handleOperationRequest(request: Request): Promise<Response> {
  const { headers } = request;
  const url = new URL(request.url);
  // Next.js leaves the body out of the answer to a HEAD request.
  const method = request.method === "HEAD" ? "GET" : request.method;
  const route = matchRoute(method, url.pathname);
  if (!route) return problemResponse(await refuseUnknownRoute(method, url, headers));

  const answer = await getRuntime().execute({
    ...route,
    signal: request.signal,
    credential: readRequestCredential(headers),
    idempotencyKey: headers.get(API_HEADERS.idempotencyKey) ?? undefined,
    grantId: headers.get(API_HEADERS.grant) ?? undefined,
    assertion: headers.get(API_HEADERS.assertion) ?? undefined,
    readInput: async () =>
      mergePathParams(method === "GET" ? readQuery(url) : await readBody(request, url), route.params),
  });
  if (!answer.ok) return problemResponse(answer);

  const operation: Operation = operations[route.name];
  return successResponse(operation.creates ? 201 : 200, answer.value, {
    ...(answer.change && { [API_HEADERS.change]: answer.change }),
    ...(answer.session && { "set-cookie": formatSessionCookie(answer.session) }),
  });
}

/** Converts the query string to an object. The values of a repeated parameter are joined with commas, as a list. */
function readQuery({ searchParams }: URL): Record<string, unknown> {
  return Object.fromEntries(
    [...searchParams.keys()].map((name) => [name, searchParams.getAll(name).join(",")]),
  );
}

function readBody(request: Request, url: URL): Promise<Record<string, unknown>> {
  const [stray] = url.searchParams.keys();
  if (stray !== undefined)
    throwRefusal(
      refuseField(
        stray,
        `"${stray}" is in the query, which a write does not read.`,
        "Send it in the JSON body.",
      ),
    );
  return readJsonBody(request);
}

function mergePathParams(
  fields: Record<string, unknown>,
  params: Record<string, string>,
): Record<string, unknown> {
  const repeated = Object.keys(params).find((name) => name in fields);
  if (repeated)
    throwRefusal(
      refuseField(
        repeated,
        `"${repeated}" comes from the address, and cannot be set.`,
        `Leave "${repeated}" out.`,
      ),
    );
  return { ...fields, ...params };
}

async function refuseUnknownRoute(
  method: string,
  { pathname }: URL,
  headers: Headers,
): Promise<RefusedDecision> {
  const me = await getRuntime().execute({
    name: "getMe",
    credential: readRequestCredential(headers),
    readInput: () => ({}),
  });
  if (!me.ok) return me;
  const methods = allowedMethodsForPath(pathname);
  const hint =
    methods.length > 0
      ? `This address takes ${methods.join(" and ")}.`
      : "The routes are listed in docs/api.md.";
  return refuse("not_found", `There is no route ${method} ${pathname}.`, hint);
}
