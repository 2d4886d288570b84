import type { RequestListener } from "node:http";
import path from "node:path";
import { API_ROOT } from "@/lib/contracts/protocol";
import { matchRoute } from "@/lib/contracts/routes";
import { tryOrUndefined } from "@/lib/domain/try";
import { operationHandlers } from "@/lib/ledger/execute";
import { readJsonFileIfValid } from "./files";
import type { Logger } from "./log";
import { PACKAGE_ROOT } from "./root";

const SLOW_MS = 1000;
const LIVE_STREAM_PATH = `${API_ROOT}/live`;

type RoutesManifest = Record<"staticRoutes" | "dynamicRoutes", { page: string; regex: string }[]>;

/**
 * Returns a listener that logs slow and failed requests. It logs the operation or route pattern instead of the URL,
 * because a URL can contain a note's path.
 */
export function createRequestLogger(log: Logger): RequestListener {
  const manifest = readJsonFileIfValid<RoutesManifest>(
    path.join(PACKAGE_ROOT, ".next", "routes-manifest.json"),
  );
  const pages = [...(manifest?.staticRoutes ?? []), ...(manifest?.dynamicRoutes ?? [])];

  return ({ method = "", url = "" }, response) => {
    const started = performance.now();
    response.once("close", () => {
      const ms = Math.round(performance.now() - started);
      const status = response.headersSent ? response.statusCode : undefined;
      const failed = status !== undefined && status >= 400;
      if (!failed && ms < SLOW_MS) return;

      const pathname = url.split("?", 1).join("");
      // A URL that cannot be decoded matches no operation.
      const operation = tryOrUndefined(() => matchRoute(method === "HEAD" ? "GET" : method, pathname))?.name;
      const isMeantToWait = operation
        ? operationHandlers[operation].wait !== undefined
        : pathname === LIVE_STREAM_PATH;
      if (!failed && isMeantToWait) return;
      const route = operation
        ? undefined
        : (pages.find(({ regex }) => pathname.match(regex))?.page ?? "other");
      const fields = { method, operation, route, status, ms };
      if (!failed) log("warn", "slow_request", fields);
      else if (status < 500) log("warn", "refused_request", fields);
      else log("error", "failed_request", fields);
    });
  };
}
