import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { API_ROOT } from "@/lib/contracts/protocol";
import { type Decision, refuse, refuseField } from "@/lib/domain/decision";
import { checkSize } from "./body";
import { sendProblem } from "./respond";

const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?$/i;
const METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];

/** Runs before any route or page. It answers the request itself, or returns true to let it in. */
export function guard(request: IncomingMessage, response: ServerResponse, dev: boolean): boolean {
  response.setHeader("x-content-type-options", "nosniff");
  response.setHeader("x-frame-options", "DENY");
  response.setHeader("referrer-policy", "same-origin");
  response.setHeader("cross-origin-resource-policy", "same-origin");

  response.once("finish", () => discardUnread(request));

  const checked = checkRequest(request);
  if (!checked.ok) {
    sendProblem(response, checked);
    return false;
  }
  // Next.js would believe these, and no proxy stands in front of Docket.
  delete request.headers["x-forwarded-host"];
  delete request.headers["x-forwarded-proto"];
  delete request.headers["x-forwarded-port"];

  if (!isForRoute(request)) {
    // Next.js takes the nonce for its scripts from the request's copy.
    request.headers["content-security-policy"] = securityPolicy(dev);
    response.setHeader("content-security-policy", request.headers["content-security-policy"]);
  }
  return true;
}

export function isForRoute({ url = "" }: IncomingMessage): boolean {
  return url === API_ROOT || url.startsWith(`${API_ROOT}/`);
}

/** The rest of a refused body would otherwise stall the next request on the same connection. */
function discardUnread(request: IncomingMessage): void {
  if (!request.readableEnded) request.removeAllListeners("readable").removeAllListeners("data").resume();
}

function checkRequest({
  headers: { host = "", origin, "content-length": length = "0" },
  method = "",
  url = "",
}: IncomingMessage): Decision {
  if (!LOOPBACK_HOST.test(host) || !URL.canParse(`http://${host}`)) {
    return refuse(
      "bad_origin",
      "Docket answers only to localhost, 127.0.0.1 and [::1].",
      "From another machine, use an SSH tunnel.",
    );
  }
  if (origin !== undefined && origin.toLowerCase() !== `http://${host.toLowerCase()}`) {
    return refuse(
      "bad_origin",
      "Docket does not answer other sites' pages.",
      "Call it from its own pages, or from a program that sends no Origin.",
    );
  }

  if (!METHODS.includes(method))
    return refuse("not_found", `No route takes ${method}.`, "Use GET, POST, PATCH or DELETE.");
  return isReadable(url)
    ? checkSize(Number(length), method, url.split("?", 1).join(""))
    : refuseField("", "The address is not a well-formed path.", "Start it with /, and write % as %25.");
}

function isReadable(url: string): boolean {
  try {
    return decodeURIComponent(url.split("?", 1).join("")).startsWith("/");
  } catch {
    return false;
  }
}

function securityPolicy(dev: boolean): string {
  return [
    "default-src 'self'",
    `script-src 'nonce-${randomBytes(16).toString("base64")}' 'strict-dynamic'${dev ? " 'unsafe-eval'" : ""}`,
    // Dragging and pop-ups place things with style attributes.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
}
