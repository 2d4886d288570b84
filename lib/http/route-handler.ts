import type { Operation } from "@/lib/contracts/operation";
import { operations } from "@/lib/contracts/operations";
import { HEADERS } from "@/lib/contracts/protocol";
import { matchRoute, methodsAt } from "@/lib/contracts/routes";
import { fail, refuse, refuseField } from "@/lib/domain/decision";
import { runtime } from "@/lib/runtime/handle";
import { readJsonBody } from "./body";
import { credentialOf, sessionCookie } from "./credentials";
import { NOT_CACHED, problemResponse, valueResponse } from "./respond";

/** Serves every declared operation as a JSON route. */
export async function handleRoute(request: Request): Promise<Response> {
  const url = new URL(request.url);
  const method = request.method === "HEAD" ? "GET" : request.method;
  const route = matchRoute(method, url.pathname);
  if (!route) return unknownRoute(request, url.pathname);

  const answer = await runtime().execute({
    ...route,
    signal: request.signal,
    credential: credentialOf(request.headers),
    idempotencyKey: request.headers.get(HEADERS.idempotencyKey) ?? undefined,
    grantId: request.headers.get(HEADERS.grant) ?? undefined,
    assertion: request.headers.get(HEADERS.assertion) ?? undefined,
    readInput: async () =>
      withParams(method === "GET" ? readQuery(url) : await readBody(request, url), route.params),
  });
  if (!answer.ok) return problemResponse(answer);

  const headers = {
    ...NOT_CACHED,
    ...(answer.change && { [HEADERS.change]: answer.change }),
    ...(answer.session && { "set-cookie": sessionCookie(answer.session) }),
  };
  const operation: Operation = operations[route.name];
  return valueResponse(answer.value, operation.creates ? 201 : 200, headers);
}

/** A name given twice reads as a list. */
function readQuery({ searchParams }: URL): Record<string, unknown> {
  return Object.fromEntries(
    [...searchParams.keys()].map((name) => [name, searchParams.getAll(name).join(",")]),
  );
}

function readBody(request: Request, { searchParams }: URL): Promise<Record<string, unknown>> {
  const [stray] = searchParams.keys();
  if (stray !== undefined)
    fail(
      refuseField(
        stray,
        `"${stray}" is in the query, which a write does not read.`,
        "Send it in the JSON body.",
      ),
    );
  return readJsonBody(request);
}

function withParams(
  fields: Record<string, unknown>,
  params: Record<string, string>,
): Record<string, unknown> {
  const repeated = Object.keys(params).find((name) => name in fields);
  if (repeated)
    fail(
      refuseField(
        repeated,
        `"${repeated}" comes from the address, and cannot be set.`,
        `Leave "${repeated}" out.`,
      ),
    );
  return { ...fields, ...params };
}

async function unknownRoute(request: Request, pathname: string): Promise<Response> {
  const me = await runtime().execute({
    name: "getMe",
    credential: credentialOf(request.headers),
    readInput: () => ({}),
  });
  if (!me.ok) return problemResponse(me);
  const methods = methodsAt(pathname);
  const hint =
    methods.length > 0
      ? `This address takes ${methods.join(" and ")}.`
      : "The routes are listed in docs/api.md.";
  return problemResponse(refuse("not_found", `There is no route ${request.method} ${pathname}.`, hint));
}
