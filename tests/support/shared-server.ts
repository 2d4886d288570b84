import path from "node:path";
import { afterAll, beforeAll } from "vitest";
import { createTempFolder, writeFiles } from "./folders";
import { startTestServer, type TestServer } from "./server";

/** One built server for all the tests of a file. The object is filled in before the first. */
export function useSharedServer(
  notes: Record<string, string | Uint8Array> = {},
): TestServer & { vault: string } {
  const { folder, remove } = createTempFolder();
  const server = { vault: writeFiles(path.join(folder, "vault"), notes) } as TestServer & { vault: string };
  beforeAll(
    async () =>
      void Object.assign(
        server,
        await startTestServer(["--home", path.join(folder, "home"), "--vault", server.vault]),
      ),
  );
  afterAll(async () => {
    await server.stop();
    remove();
  });
  return server;
}
