import type { NudgeSendResult } from "@/lib/domain/nudges/adapter";
import { sendHttpRequest, type HttpResponse, type HttpRequest, type HttpFailure } from "../http";
import { readKeyFile } from "../key-file";

export function authHeaderFromTokenFile(
  tokenFile: string | undefined,
): { Authorization?: string } | HttpFailure {
  if (!tokenFile) return {};
  const token = readKeyFile(tokenFile, "token");
  return typeof token === "string" ? { Authorization: `Bearer ${token}` } : { ...token, connected: false };
}

export async function sendRequestWithToken(
  call: HttpRequest,
  tokenFile: string | undefined,
  timeoutMs: number,
): Promise<HttpResponse | HttpFailure> {
  const header = authHeaderFromTokenFile(tokenFile);
  return "problem" in header
    ? header
    : sendHttpRequest({ ...call, headers: { ...call.headers, ...header } }, timeoutMs);
}

/**
 * Converts an HTTP response to a delivery outcome. The reason never quotes the response body, which could echo the
 * token.
 */
export function responseToSendResult(answer: HttpResponse | HttpFailure): NudgeSendResult {
  if ("problem" in answer)
    return { outcome: answer.connected ? "unknown" : "failed", reason: answer.problem };
  const { status, retryAfterSeconds } = answer;
  if (status >= 200 && status < 300) return { outcome: "sent" };
  const reason = `The server answered with HTTP ${status}${describeStatus(status)}.`;
  if (!wasCertainlyRejected(answer)) return { outcome: "unknown", reason };
  return { outcome: "failed", reason, ...(retryAfterSeconds !== undefined && { retryAfterSeconds }) };
}

function wasCertainlyRejected({ status, retryAfterSeconds }: HttpResponse): boolean {
  // These statuses may mean that it was delivered: servers send 302 and 303 after acting on a POST, and 409 for an
  // idempotency key that they have already accepted.
  if ([302, 303, 409].includes(status)) return false;
  // A 5xx may come from a gateway after the server behind it acted, so only a 503 with Retry-After counts as a
  // rejection.
  return status < 500 || (status === 503 && retryAfterSeconds !== undefined);
}

function describeStatus(status: number): string {
  if (status < 400) return ": a redirect, which is not followed";
  if (status === 401 || status === 403) return ": the token is missing, wrong or not allowed to do this";
  return status === 429 ? ": too many requests" : "";
}
