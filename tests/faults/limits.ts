import assert from "node:assert/strict";
import { request } from "node:http";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { INPUT_LIMITS } from "@/lib/contracts/limits";
import { MAX_NOTE_BYTES } from "@/vault-adapter/read-note";
import { megabytesOf } from "../bench/measure";
import { writeFiles } from "../support/folders";
import { expectOk, startTestServer } from "../support/server";
import { served } from "./support";

const HEAP_MEGABYTES = 256;
const MB = 1024 * 1024;

/** Each stated limit, from just inside and from beyond, with the server's heap capped. */
export function limitsUnderMemoryCap(folder: string): Promise<string> {
  const note = (bytes: number) => "Oak and ash. [[Small]]\n".repeat(bytes / 20).slice(0, bytes);
  const vault = writeFiles(path.join(folder, "vault"), {
    "Small.md": note(MAX_NOTE_BYTES),
    "Large.md": note(MAX_NOTE_BYTES + 1),
  });
  const env = { NODE_OPTIONS: `--max-old-space-size=${HEAP_MEGABYTES}` };
  return served(
    startTestServer(["--home", path.join(folder, "home"), "--vault", vault], { env }),
    async (server) => {
      const { key } = server;
      const ant = await server.agent("Ant");
      const padded = (value: object, bytes: number) => JSON.stringify(value).padEnd(bytes);
      const item = (bytes: number) => ({
        item: { channel: "voice", externalId: String(bytes), text: "Oak and ash grow. ".repeat(bytes / 18) },
      });
      const nested = (levels: number) => `{"title":${"[".repeat(levels)}${"]".repeat(levels)}}`;
      while ((await expectOk(key("GET", "/vault"))).state !== "ready") await sleep(100);

      const tried: [about: string, status: number, send: () => Promise<{ status: number }>][] = [
        [
          "a body at its limit",
          201,
          () => key("POST", "/tasks", padded({ title: "Fits" }, INPUT_LIMITS.bodyBytes)),
        ],
        [
          "a body beyond it",
          413,
          () => key("POST", "/tasks", padded({ title: "Over" }, INPUT_LIMITS.bodyBytes + 1)),
        ],
        ["an item at its limit", 200, () => key("POST", "/intake", item(INPUT_LIMITS.itemBytes - 1000))],
        ["an item beyond it", 413, () => key("POST", "/intake", item(INPUT_LIMITS.itemBytes + 1000))],
        ["a body without end", 413, () => endless(`${server.url}/api/v1/intake`, key.headers)],
        ["deep nesting", 400, () => key("POST", "/tasks", nested(400_000))],
        ["a title at its limit", 201, () => key("POST", "/tasks", { title: "😀".repeat(500) })],
        ["a title beyond it", 400, () => key("POST", "/tasks", { title: "😀".repeat(501) })],
        [
          "a comment at its limit",
          201,
          () => key("POST", "/tasks/T-1/comments", { text: "语".repeat(100_000) }),
        ],
        [
          "a comment beyond it",
          400,
          () => key("POST", "/tasks/T-1/comments", { text: "语".repeat(100_001) }),
        ],
        ["a page at its limit", 200, () => key("GET", "/events?limit=200")],
        ["a page beyond it", 400, () => key("GET", "/events?limit=201")],
        ["a wait beyond its limit", 400, () => ant("POST", "/claims", { waitSeconds: 56 })],
        ["a note at its limit", 200, () => key("GET", "/notes?path=Small.md")],
        [
          "a link to a note beyond it",
          201,
          () => key("POST", "/cases", { title: "Large", noteRefs: [{ path: "Large.md" }] }),
        ],
        [
          "too many writes",
          429,
          async () => {
            let reply;
            for (let sent = 0; sent < 20_000 && reply?.status !== 429; sent += 50)
              reply = (
                await Promise.all(Array.from({ length: 50 }, () => ant("POST", "/claims", { unknown: 1 })))
              ).at(-1);
            return reply!;
          },
        ],
      ];
      await expectOk(key("PATCH", "/settings", { writesPerMinute: 300 }));
      for (const [about, status, send] of tried) assert.equal((await send()).status, status, about);
      await expectOk(key("GET", "/health"));
      return `${tried.length} tries at the limits under a heap of ${HEAP_MEGABYTES} MB: each as stated, with a peak of ${Math.round(megabytesOf(server.pid))} MB resident`;
    },
  );
}

/** Sends until it is answered. */
function endless(url: string, headers: Record<string, string>): Promise<{ status: number }> {
  return new Promise((resolve, reject) => {
    const sending = request(url, { method: "POST", headers }, (response) => {
      resolve({ status: response.statusCode! });
      sending.destroy();
    });
    const chunk = Buffer.alloc(MB, " ");
    const more = () => sending.write(chunk, (error) => error || setImmediate(more));
    sending.on("error", reject);
    more();
  });
}
