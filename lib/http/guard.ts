import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { API_ROOT } from "@/lib/contracts/protocol";
import { type Decision, refuse, type RefusedDecision, refuseField } from "@/lib/domain/decision";
import { tryOrUndefined } from "@/lib/domain/try";
import { checkBodySize } from "./body";
import { BODY_LENGTH_HEADER, problemResponse } from "./respond";

const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?$/i;
const METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];

/**
 * Sets security headers and checks the request's host, origin, method and size, before any route or page runs. Returns
 * true if the request may continue. Otherwise it sends the error response and returns false.
 */
export async function guardHttpRequest(
  request: IncomingMessage,
  response: ServerResponse,
  dev: boolean,
): Promise<boolean> {
  response.setHeader("x-content-type-options", "nosniff");
  response.setHeader("x-frame-options", "DENY");
  response.setHeader("referrer-policy", "same-origin");
  response.setHeader("cross-origin-resource-policy", "same-origin");

  response.once("finish", () => discardUnreadBody(request));
  restoreContentLength(response);
  // The API ignores a slash at the end of a path, which Next.js would answer with a redirect.
  if (isApiUrl(request.url)) request.url = request.url?.replace(/^([^?]*[^/?])\/(?=\?|$)/, "$1");

  const checked = checkRequest(request);
  if (!checked.ok) {
    await sendRefusal(response, checked);
    return false;
  }
  // Next.js would trust these forwarding headers, but Docket never runs behind a proxy, so they can only be forged.
  delete request.headers["x-forwarded-host"];
  delete request.headers["x-forwarded-proto"];
  delete request.headers["x-forwarded-port"];

  if (!isApiUrl(request.url)) {
    // Next.js reads the nonce for its scripts from the request, so the header is set on that too.
    request.headers["content-security-policy"] = buildContentSecurityPolicy(dev);
    response.setHeader("content-security-policy", request.headers["content-security-policy"]);
  }
  return true;
}

function isApiUrl(url = ""): boolean {
  return `${pathOf(url)}/`.startsWith(`${API_ROOT}/`);
}

function pathOf(url: string): string {
  return url.split("?", 1).join("");
}

async function sendRefusal(response: ServerResponse, refused: RefusedDecision): Promise<void> {
  const problem = problemResponse(refused);
  for (const [name, value] of problem.headers) response.setHeader(name, value);
  response.writeHead(problem.status).end(await problem.text());
}

/** Gives a route handler's answer its Content-Length, which is the only way for a HEAD request to learn the size. */
function restoreContentLength(response: ServerResponse): void {
  const setHeader = response.setHeader.bind(response);
  response.setHeader = (name, value) =>
    setHeader(name === BODY_LENGTH_HEADER ? "content-length" : name, value);
}

/** Discards the unread part of a request body, which would otherwise stall the next request on the same connection. */
function discardUnreadBody(request: IncomingMessage): void {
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
  // Next.js would redirect such a path to a tidier one, which may be a different route.
  if (isApiUrl(url) && /\/\/|\\/.test(pathOf(url)))
    return refuse("not_found", "No route has an empty part or a backslash.", "Check each id in the address.");
  const path = tryOrUndefined(() => decodeURIComponent(pathOf(url)));
  return path?.startsWith("/")
    ? checkBodySize(Number(length), method, pathOf(url))
    : refuseField("", "The address is not a well-formed path.", "Start it with /, and write % as %25.");
}

function buildContentSecurityPolicy(dev: boolean): string {
  return [
    "default-src 'self'",
    `script-src 'nonce-${randomBytes(16).toString("base64")}' 'strict-dynamic'${dev ? " 'unsafe-eval'" : ""}`,
    // Inline styles are allowed because drag-and-drop and pop-ups position elements with style attributes.
    "style-src 'self' 'unsafe-inline'",
    // Blob URLs are allowed because pages fetch each image with an authenticated request and then show it from memory.
    "img-src 'self' blob: data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
}
