import { LIMITS } from "@/lib/contracts/limits";
import { operations } from "@/lib/contracts/operations";
import { matchRoute } from "@/lib/contracts/routes";
import { accept, type Decision, fail, must, refuse, refuseField } from "@/lib/domain/decision";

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
export async function readJsonBody(request: Request): Promise<Record<string, unknown>> {
  const bytes = await readBounded(request);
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
async function readBounded({ body, method, url }: Request): Promise<Uint8Array> {
  const reader = body?.getReader();
  const chunks: Uint8Array[] = [];
  for (let size = 0; ;) {
    const next = await reader
      ?.read()
      .catch(() => fail(refuseField("", "The body was cut off.", "Send the request again.")));
    if (!next || next.done) return Buffer.concat(chunks);
    size += next.value.length;
    if (size > LIMITS.bodyBytes) must(checkSize(size, method, new URL(url).pathname));
    chunks.push(next.value);
  }
}
