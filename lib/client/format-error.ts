import type { OperationName } from "@/lib/contracts/operations";
import { API_ROOT } from "@/lib/contracts/protocol";
import { matchRoute } from "@/lib/contracts/routes";
import { getRefusalFromError } from "@/lib/domain/decision";

const ROUTE_IN_HINT = /\b(GET|POST|PATCH) (\/[\w/{}-]*)(?: (?:with )?\{".*?\})?/g;

/**
 * Formats an error as one line. Where a refusal's hint names an HTTP route, the route is replaced with the caller's
 * equivalent from `ways`, such as a CLI command or an MCP tool.
 */
export function formatErrorWithHint(error: unknown, ways: Partial<Record<OperationName, string>>): string {
  const refusal = getRefusalFromError(error);
  if (!refusal) return error instanceof Error ? error.message : String(error);
  const hint = refusal.hint.replace(ROUTE_IN_HINT, (route, method: string, path: string) => {
    const name = matchRoute(method, API_ROOT + path)?.name;
    return (name && ways[name]) ?? route;
  });
  return `${refusal.detail} ${hint}`;
}
