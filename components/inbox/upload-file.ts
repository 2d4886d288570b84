import { INPUT_LIMITS } from "@/lib/contracts/limits";
import type { IntakeResult } from "@/lib/contracts/views/intake";
import { throwRefusal, refuseField } from "@/lib/domain/decision";
import { api } from "../data/queries";
import { toDataUrl } from "../files/inert-svg";

/**
 * The largest file that can be uploaded. Base64 makes a file a third larger, and the request must fit the
 * size limit for an intake item.
 */
const MAX_FILE_BYTES = (INPUT_LIMITS.itemBytes * 3) / 4 - 10_000;
const ITEMS_PER_REQUEST = 25;

/**
 * Uploads a file to intake and yields the results of each batch of items. It uses the JSON routes, because a
 * server action has a smaller size limit.
 */
export async function* uploadIntakeFile(file: File): AsyncGenerator<IntakeResult[]> {
  if (file.size > MAX_FILE_BYTES)
    throwRefusal(
      refuseField(
        "file",
        "It is too large for the browser. Use “docket ingest”, which takes a mailbox of any size.",
      ),
    );
  const { items } = await api("readItems", {
    name: file.name,
    content: await readFileAsBase64(file),
    modifiedAt: new Date(file.lastModified).toISOString(),
  });
  for (let at = 0; at < items.length; at += ITEMS_PER_REQUEST) {
    const run = {
      items: items.slice(at, at + ITEMS_PER_REQUEST),
      more: at + ITEMS_PER_REQUEST < items.length,
    };
    yield (await api("fileItems", run)).items;
  }
}

async function readFileAsBase64(file: File): Promise<string> {
  const url = await toDataUrl(file).catch(() =>
    throwRefusal(refuseField("file", "The browser could not read it. For a folder, use “docket ingest”.")),
  );
  return url.replace(/^data:(.*base64,)?/, "");
}
