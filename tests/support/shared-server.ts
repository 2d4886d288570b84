import path from "node:path";
import { afterAll, beforeAll } from "vitest";
import { createTempFolder, writeFiles } from "./folders";
import { createServerHost, type HostedServer } from "./host/host";

// Test files share a process, so they share this host too.
const host = createServerHost();

/** One built server, with a new home, for all the tests of a file. The object is filled in before the first. */
export function useSharedServer(notes: Record<string, string | Uint8Array> = {}) {
  const { folder, remove } = createTempFolder();
  const server = { vault: writeFiles(path.join(folder, "vault"), notes) } as HostedServer & { vault: string };
  beforeAll(async () => {
    Object.assign(server, await host.serve({ home: path.join(folder, "home"), vault: server.vault }));
  });
  afterAll(async () => {
    await server.stop();
    remove();
  });
  return server;
}
