import { readFileSync, statSync } from "node:fs";
import type { Sending } from "@/lib/domain/nudges/adapter";
import { exchange, isToken, type Answer, type Call, type NoAnswer } from "../http";
import { withHome } from "../paths";

const LARGEST_TOKEN = 8_192;

/** Read anew each time, so that replacing the file is enough. */
export function authorisation(tokenFile: string | undefined): { Authorization?: string } | NoAnswer {
  if (!tokenFile) return {};
  const unusable = (why: string) => ({ problem: `The token file ${tokenFile} ${why}.`, connected: false });
  try {
    const file = withHome(tokenFile);
    const stats = statSync(file);
    const token = stats.isFile() && stats.size <= LARGEST_TOKEN ? readFileSync(file, "utf8").trim() : "";
    return isToken(token) ? { Authorization: `Bearer ${token}` } : unusable("must hold one line: the token");
  } catch {
    return unusable("cannot be read");
  }
}

export async function callWithToken(
  call: Call,
  tokenFile: string | undefined,
  timeoutMs: number,
): Promise<Answer | NoAnswer> {
  const header = authorisation(tokenFile);
  return "problem" in header
    ? header
    : exchange({ ...call, headers: { ...call.headers, ...header } }, timeoutMs);
}

/** A reason never quotes the answer, which could repeat the token. */
export function sendingOf(answer: Answer | NoAnswer): Sending {
  if ("problem" in answer)
    return { outcome: answer.connected ? "unknown" : "failed", reason: answer.problem };
  const { status, retryAfterSeconds } = answer;
  if (status >= 200 && status < 300) return { outcome: "sent" };
  const reason = `The server answered with HTTP ${status}${meaningOf(status)}.`;
  if (!turnedAway(answer)) return { outcome: "unknown", reason };
  return { outcome: "failed", reason, ...(retryAfterSeconds !== undefined && { retryAfterSeconds }) };
}

function turnedAway({ status, retryAfterSeconds }: Answer): boolean {
  // Servers answer 302 and 303 after acting on a POST, and 409 to a key that they have already taken.
  if ([302, 303, 409].includes(status)) return false;
  // A gateway's error says nothing of what the server behind it did.
  return status < 500 || (status === 503 && retryAfterSeconds !== undefined);
}

function meaningOf(status: number): string {
  if (status < 400) return ": a redirect, which is not followed";
  if (status === 401 || status === 403) return ": the token is missing, wrong or not allowed to do this";
  return status === 429 ? ": too many requests" : "";
}
