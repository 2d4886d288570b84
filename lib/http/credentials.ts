import type { RequestCredential } from "@/lib/auth/request-credential";
import { API_HEADERS } from "@/lib/contracts/protocol";
import { getRuntime } from "@/lib/runtime/handle";

/** The longest that browsers keep a cookie. The server ends a session much sooner than this if it goes unused. */
const COOKIE_MAX_AGE_SECONDS = 400 * 24 * 60 * 60;

export function readRequestCredential(headers: Pick<Headers, "get">): RequestCredential | undefined {
  const authorization = headers.get("authorization");
  // An Authorization header takes precedence, so a bad token is refused even if the request also has a valid cookie.
  if (authorization !== null)
    return {
      kind: "bearer",
      secret: /^Bearer +(\S+)$/i.exec(authorization)?.[1] ?? "",
      channel: (["cli", "mcp"] as const).find((name) => name === headers.get(API_HEADERS.channel)),
    };
  return readCookieCredential(headers, headers.get(API_HEADERS.proof) ?? undefined);
}

export function readCookieCredential(
  headers: Pick<Headers, "get">,
  proof?: string,
): RequestCredential | undefined {
  const prefix = `${getRuntime().cookieName}=`;
  const cookie = headers
    .get("cookie")
    ?.split(/;\s*/)
    .find((pair) => pair.startsWith(prefix));
  return cookie === undefined ? undefined : { kind: "cookie", secret: cookie.slice(prefix.length), proof };
}

export function formatSessionCookie(secret: string): string {
  return `${getRuntime().cookieName}=${secret}; Path=/; HttpOnly; SameSite=Lax; Max-Age=${COOKIE_MAX_AGE_SECONDS}`;
}
