import { LIMITS } from "@/lib/contracts/limits";
import { operations } from "@/lib/contracts/operations";
import { matchRoute } from "@/lib/contracts/routes";
import { accept, type Decision, fail, must, refuse, refuseField } from "@/lib/domain/decision";
import type { Exchange } from "./exchange";

/** Whether a body of that size may be sent there. */
export function checkSize(bytes: number, method: string, pathname: string): Decision {
  if (bytes <= LIMITS.bodyBytes) return accept();
  const name = matchRoute(method, pathname)?.name;
  if (!name || !operations[name].large)
    return refuse(
      "too_large",
      "The request's body is over the limit of 1 MB.",
      "Point to large things by location instead of sending them.",
    );
  return bytes <= LIMITS.itemBytes
    ? accept()
    : refuse(
        "too_large",
        "The request's body is over the limit of 25 MB for intake.",
        "Send less at once. `docket ingest` streams a large mailbox.",
      );
}

const JSON_HINT = 'Send one JSON object in UTF-8, such as {"title": "Buy milk"}.';

/** The content type is not looked at, so a bare `curl -d` works: other sites are kept out by the guard. */
export async function readJsonBody(exchange: Exchange): Promise<Record<string, unknown>> {
  const bytes = await readBounded(exchange);
  let value: unknown;
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    value = text.trim() === "" ? {} : JSON.parse(text);
  } catch (error) {
    fail(refuseField("", `The body is not valid JSON: ${(error as Error).message}.`, JSON_HINT));
  }
  if (typeof value === "object" && value !== null && !Array.isArray(value))
    return value as Record<string, unknown>;
  return fail(refuseField("", "The body is not a JSON object.", JSON_HINT));
}

/** A chunked body declares no length, so it is counted as it arrives. */
async function readBounded({ request, method, url }: Exchange): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    // Left open, so that a refusal can still be sent.
    for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (!checkSize(size, method, url.pathname).ok) break;
      chunks.push(chunk);
    }
  } catch {
    fail(refuseField("", "The body was cut off.", "Send the request again."));
  }
  must(checkSize(size, method, url.pathname));
  return Buffer.concat(chunks);
}
