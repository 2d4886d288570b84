import http from "node:http";
import https from "node:https";

export interface Call {
  method: "GET" | "POST";
  url: string;
  headers: Record<string, string>;
  /** Sent as JSON. */
  body?: unknown;
}

export interface Answer {
  status: number;
  retryAfterSeconds: number | undefined;
  /** Undefined if it did not arrive whole. */
  text: string | undefined;
}

export interface NoAnswer {
  problem: string;
  /** Until there is a connection, nothing can have been sent. */
  connected: boolean;
}

const LARGEST_ANSWER = 32 * 1024 * 1024;

/** Never repeats the address, whose path can be a secret. */
export function addressProblem(address: string): string | undefined {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) return "The address must start with https:// or http://.";
  if (url.username || url.password) return "The address must not hold a user name or a password.";
  return undefined;
}

/** Whether a header can carry it. */
export function isToken(text: string): boolean {
  return /^[\x20-\x7e]+$/.test(text);
}

/**
 * Never rejects, and follows no redirect. It uses a new connection each time, and not `fetch`, because only so is it
 * known whether a request that failed can have left.
 */
export function exchange(
  { method, url, headers, body }: Call,
  timeoutMs: number,
): Promise<Answer | NoAnswer> {
  const problem = addressProblem(url);
  if (problem) return Promise.resolve({ problem, connected: false });
  const { host, protocol } = new URL(url);
  const secure = protocol === "https:";

  return new Promise((resolve) => {
    let connected = false;
    let answer: Answer | undefined;
    let request: http.ClientRequest | undefined;
    const timer = setTimeout(() => end(`The request to ${host} timed out.`), timeoutMs);

    function end(problem = ""): void {
      clearTimeout(timer);
      resolve(answer ?? { problem, connected });
      request?.destroy();
    }

    function broke({ code = "no cause given" }: NodeJS.ErrnoException): void {
      end(
        connected ? `The connection to ${host} broke (${code}).` : `${host} could not be reached (${code}).`,
      );
    }

    function receive(response: http.IncomingMessage): void {
      const head: Answer = {
        status: response.statusCode ?? 0,
        retryAfterSeconds: secondsIn(response.headers["retry-after"]),
        text: undefined,
      };
      answer = head;
      const chunks: Buffer[] = [];
      let bytes = 0;
      response.on("error", broke);
      response.on("data", (chunk: Buffer) => {
        chunks.push(chunk);
        bytes += chunk.length;
        if (bytes > LARGEST_ANSWER) end();
      });
      response.on("end", () => {
        head.text = Buffer.concat(chunks).toString();
        end();
      });
    }

    try {
      const json = body === undefined ? undefined : JSON.stringify(body);
      const all = { "User-Agent": "Docket", ...(json && { "Content-Type": "application/json" }), ...headers };
      request = (secure ? https : http).request(url, { method, headers: all, agent: false }, receive);
      request.on("socket", (socket) =>
        socket.once(secure ? "secureConnect" : "connect", () => (connected = true)),
      );
      request.on("error", broke).end(json);
    } catch {
      end("A header holds a character that cannot be sent.");
    }
  });
}

/** Seconds, or a date. */
function secondsIn(retryAfter = ""): number | undefined {
  if (/^\d{1,9}$/.test(retryAfter)) return Number(retryAfter);
  const at = retryAfter.endsWith(" GMT") ? Date.parse(retryAfter) : NaN;
  return Number.isNaN(at) ? undefined : Math.max(0, Math.ceil((at - Date.now()) / 1000));
}
