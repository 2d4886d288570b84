import { operations } from "@/lib/contracts/operations";
import { API_HEADERS } from "@/lib/contracts/protocol";
import { matchRoute, allowedMethodsForPath } from "@/lib/contracts/routes";
import { throwRefusal, refuse, refuseField } from "@/lib/domain/decision";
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
    readInput: () => readInput(request, method, url, route.params),
  });
  if (!answer.ok) return problemResponse(answer);

  return successResponse(operations[route.name].creates ? 201 : 200, answer.value, {
    ...(answer.change && { [API_HEADERS.change]: answer.change }),
    ...(answer.session && { "set-cookie": formatSessionCookie(answer.session) }),
  });
}

/** Joins the path's parameters with a read's query or a write's body. */
async function readInput(request: Request, method: string, { searchParams }: URL, params: object) {
  // The values of a repeated parameter are joined with commas, as a list.
  const query = [...searchParams.keys()].map((name) => [name, searchParams.getAll(name).join(",")] as const);
  const [stray] = searchParams.keys();
  if (method !== "GET" && stray !== undefined) {
    const detail = `"${stray}" is in the query, which a write does not read.`;
    throwRefusal(refuseField(stray, detail, "Send it in the JSON body."));
  }
  const fields = method === "GET" ? Object.fromEntries(query) : await readJsonBody(request);
  const repeated = Object.keys(params).find((name) => name in fields);
  if (repeated) {
    const detail = `"${repeated}" comes from the address, and cannot be set.`;
    throwRefusal(refuseField(repeated, detail, `Leave "${repeated}" out.`));
  }
  return { ...fields, ...params };
}

async function refuseUnknownRoute(method: string, { pathname }: URL, headers: Headers) {
  const credential = readRequestCredential(headers);
  const me = await getRuntime().execute({ name: "getMe", credential, readInput: () => ({}) });
  if (!me.ok) return me;
  const methods = allowedMethodsForPath(pathname);
  const hint =
    methods.length > 0
      ? `This address takes ${methods.join(" and ")}.`
      : "The routes are listed in docs/api.md.";
  return refuse("not_found", `There is no route ${method} ${pathname}.`, hint);
}
