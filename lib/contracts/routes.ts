import { keysOf } from "@/lib/domain/values";
import type { OperationName } from "./operations";
import { ROUTE_TABLE } from "./route-table";
import { API_ROOT } from "./protocol";

const PATH_PARAMETER = /\{(\w+)\}/g;

const ROUTES = keysOf(ROUTE_TABLE).map((name) => ({
  name,
  method: ROUTE_TABLE[name].method,
  pattern: new RegExp(`^${API_ROOT}${ROUTE_TABLE[name].path.replace(PATH_PARAMETER, "(?<$1>[^/]+)")}$`),
}));

export function matchRoute(method: string, pathname: string) {
  for (const route of ROUTES) {
    const match = route.method === method && route.pattern.exec(pathname);
    if (!match) continue;
    const params = Object.entries(match.groups ?? {}).map(
      ([key, value]) => [key, decodeURIComponent(value)] as const,
    );
    return { name: route.name, params: Object.fromEntries(params) };
  }
  return undefined;
}

export function allowedMethodsForPath(pathname: string): string[] {
  return ROUTES.filter((route) => route.pattern.test(pathname)).map((route) => route.method);
}

export function fillRouteParams(name: OperationName, input: object) {
  const rest = new Map(Object.entries(input).filter(([, value]) => value !== undefined));
  const path = ROUTE_TABLE[name].path.replace(PATH_PARAMETER, (_, key: string) => {
    const value = encodeURIComponent(String(rest.get(key)));
    rest.delete(key);
    return value;
  });
  return { path: API_ROOT + path, rest: Object.fromEntries(rest) };
}
