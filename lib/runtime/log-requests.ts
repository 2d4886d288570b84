import type { RequestListener } from "node:http";
import path from "node:path";
import { API_ROOT } from "@/lib/contracts/protocol";
import { matchRoute } from "@/lib/contracts/routes";
import { handlers } from "@/lib/ledger/handlers";
import { readJson } from "./files";
import type { Log } from "./log";
import { ROOT } from "./root";

const SLOW_MS = 1000;
const LIVE = `${API_ROOT}/live`;

type Manifest = Record<"staticRoutes" | "dynamicRoutes", { page: string; regex: string }[]>;

/** Gives a listener that logs slow and failed requests. An address can hold a note's path, so only its shape is named. */
export function logRequests(log: Log, slowMs = SLOW_MS): RequestListener {
  const manifest = readJson<Manifest>(path.join(ROOT, ".next", "routes-manifest.json"));
  const pages = [...(manifest?.staticRoutes ?? []), ...(manifest?.dynamicRoutes ?? [])];

  return ({ method = "", url = "" }, response) => {
    const started = performance.now();
    response.once("close", () => {
      const ms = Math.round(performance.now() - started);
      const status = response.headersSent ? response.statusCode : undefined;
      const failed = status !== undefined && status >= 400;
      if (!failed && ms < slowMs) return;

      const pathname = url.split("?", 1).join("");
      const operation = operationAt(method, pathname);
      const isMeantToWait = operation ? handlers[operation].wait !== undefined : pathname === LIVE;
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

function operationAt(method: string, pathname: string) {
  try {
    return matchRoute(method === "HEAD" ? "GET" : method, pathname)?.name;
  } catch {
    // The address cannot be decoded, which is why it was refused.
    return undefined;
  }
}
