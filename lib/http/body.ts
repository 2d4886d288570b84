import { INPUT_LIMITS } from "@/lib/contracts/limits";
import { operations } from "@/lib/contracts/operations";
import { matchRoute } from "@/lib/contracts/routes";
import {
  accept,
  type Decision,
  throwRefusal,
  unwrapOrThrow,
  refuse,
  refuseField,
} from "@/lib/domain/decision";
import { isPlainObject } from "@/lib/domain/values";

export function checkBodySize(bytes: number, method: string, pathname: string): Decision {
  if (bytes <= INPUT_LIMITS.bodyBytes) return accept();
  const name = matchRoute(method, pathname)?.name;
  if (!name || !operations[name].large)
    return refuse(
      "too_large",
      "The request's body is over the limit of 1 MB.",
      "Point to large things by location instead of sending them.",
    );
  return bytes <= INPUT_LIMITS.itemBytes
    ? accept()
    : refuse(
        "too_large",
        "The request's body is over the limit of 25 MB for intake.",
        "Send less at once. `docket ingest` streams a large mailbox.",
      );
}

const JSON_HINT = 'Send one JSON object in UTF-8, such as {"title": "Buy milk"}.';

/**
 * Reads the request body as a JSON object. The content type is ignored so that a plain `curl -d` works. That is safe
 * because the HTTP guard already rejects requests from other sites.
 */
export async function readJsonBody(request: Request): Promise<Record<string, unknown>> {
  const bytes = await readBodyWithinLimit(request);
  let value: unknown;
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    value = text.trim() === "" ? {} : JSON.parse(text);
  } catch (error) {
    throwRefusal(refuseField("", `The body is not valid JSON: ${(error as Error).message}.`, JSON_HINT));
  }
  return isPlainObject(value)
    ? value
    : throwRefusal(refuseField("", "The body is not a JSON object.", JSON_HINT));
}

/**
 * Reads the request body and refuses it if it is too large. Bytes are counted as they arrive, because a chunked body
 * declares no length.
 */
async function readBodyWithinLimit({ body, method, url }: Request): Promise<Buffer> {
  const cutOff = refuseField("", "The body was cut off.", "Send the request again.");
  // Next.js leaves the body out if the caller has already hung up. That must not be taken for an empty body.
  const reader = body?.getReader() ?? throwRefusal(cutOff);
  const { pathname } = new URL(url);
  const chunks: Uint8Array[] = [];
  // The reader is never cancelled, because that would close the connection before the refusal could be sent.
  for (let size = 0; ;) {
    const { done, value } = await reader.read().catch(() => throwRefusal(cutOff));
    if (done) return Buffer.concat(chunks);
    size += value.length;
    unwrapOrThrow(checkBodySize(size, method, pathname));
    chunks.push(value);
  }
}
