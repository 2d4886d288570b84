import type { IncomingMessage, ServerResponse } from "node:http";
import type { Operation } from "@/lib/contracts/operation";
import { operations } from "@/lib/contracts/operations";
import { API_ROOT, HEADERS } from "@/lib/contracts/protocol";
import { matchRoute, methodsAt } from "@/lib/contracts/routes";
import { accept, type Decision, fail, refuse, type Refused, refuseField } from "@/lib/domain/decision";
import { runtime } from "@/lib/runtime/handle";
import { readJsonBody } from "./body";
import { credentialOf, sessionCookie } from "./credentials";
import { type Exchange, exchangeOf } from "./exchange";
import { handleLive } from "./live";
import { sendProblem, sendValue } from "./respond";

/** Serves every declared operation as a JSON route. */
export async function handleRoute(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const exchange = exchangeOf(request, response);
  const isLive = request.method === "GET" && exchange.url.pathname === `${API_ROOT}/live`;
  const answered = await (isLive ? handleLive(exchange) : handleOperation(exchange));
  if (!answered.ok) sendProblem(response, answered);
}

async function handleOperation(exchange: Exchange): Promise<Decision> {
  const { method, url, headers, hungUp, response } = exchange;
  const route = matchRoute(method, url.pathname);
  if (!route) return unknownRoute(exchange);

  const answer = await runtime().execute({
    ...route,
    signal: hungUp,
    credential: credentialOf(headers),
    idempotencyKey: headers.get(HEADERS.idempotencyKey) ?? undefined,
    grantId: headers.get(HEADERS.grant) ?? undefined,
    assertion: headers.get(HEADERS.assertion) ?? undefined,
    readInput: async () =>
      withParams(method === "GET" ? readQuery(url) : await readBody(exchange), route.params),
  });
  if (!answer.ok) return answer;

  const operation: Operation = operations[route.name];
  await sendValue(response, operation.creates ? 201 : 200, answer.value, {
    ...(answer.change && { [HEADERS.change]: answer.change }),
    ...(answer.session && { "set-cookie": sessionCookie(answer.session) }),
  });
  return accept();
}

/** A name given twice reads as a list. */
function readQuery({ searchParams }: URL): Record<string, unknown> {
  return Object.fromEntries(
    [...searchParams.keys()].map((name) => [name, searchParams.getAll(name).join(",")]),
  );
}

function readBody(exchange: Exchange): Promise<Record<string, unknown>> {
  const [stray] = exchange.url.searchParams.keys();
  if (stray !== undefined)
    fail(
      refuseField(
        stray,
        `"${stray}" is in the query, which a write does not read.`,
        "Send it in the JSON body.",
      ),
    );
  return readJsonBody(exchange);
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

async function unknownRoute({ method, url: { pathname }, headers }: Exchange): Promise<Refused> {
  const me = await runtime().execute({
    name: "getMe",
    credential: credentialOf(headers),
    readInput: () => ({}),
  });
  if (!me.ok) return me;
  const methods = methodsAt(pathname);
  const hint =
    methods.length > 0
      ? `This address takes ${methods.join(" and ")}.`
      : "The routes are listed in docs/api.md.";
  return refuse("not_found", `There is no route ${method} ${pathname}.`, hint);
}
