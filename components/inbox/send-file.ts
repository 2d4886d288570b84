import { createClient } from "@/lib/client/client";
import { LIMITS } from "@/lib/contracts/limits";
import { HEADERS } from "@/lib/contracts/protocol";
import type { IntakeResult } from "@/lib/contracts/views/intake";
import { fail, refuseField } from "@/lib/domain/decision";
import { readProof } from "../data/proof";

/** Base64 adds a third, and the request has the limit of an item. */
const MOST_BYTES = (LIMITS.itemBytes * 3) / 4 - 10_000;
const AT_ONCE = 25;

/** Goes by the routes, since a server action takes no more than an ordinary request. */
export async function* sendFile(file: File): AsyncGenerator<IntakeResult[]> {
  if (file.size > MOST_BYTES)
    fail(
      refuseField(
        "file",
        "It is too large for the browser. Use “docket ingest”, which takes a mailbox of any size.",
      ),
    );
  const client = createClient("", { [HEADERS.proof]: readProof() });
  const { items } = await client("readItems", {
    name: file.name,
    content: await inBase64(file),
    modifiedAt: new Date(file.lastModified).toISOString(),
  });
  for (let at = 0; at < items.length; at += AT_ONCE) {
    const run = { items: items.slice(at, at + AT_ONCE), more: at + AT_ONCE < items.length };
    yield (await client("fileItems", run)).items;
  }
}

function inBase64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).replace(/^data:(.*base64,)?/, ""));
    reader.onerror = () => {
      const { refusal } = refuseField(
        "file",
        "The browser could not read it. For a folder, use “docket ingest”.",
      );
      reject(Object.assign(new Error(refusal.detail), { refusal }));
    };
    reader.readAsDataURL(file);
  });
}
