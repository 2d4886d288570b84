import { resolveHomePaths } from "@/lib/runtime/home";
import { type DocketServer, startServer } from "@/lib/runtime/server";

// Each message ends the server that is running, and starts another if it names a home.

let server: DocketServer | undefined;
// Every server takes the first one's port, because the browser reuses compiled scripts only at the same address.
let port = 0;

// Next.js adds its listeners again for each server.
process.setMaxListeners(0);

process.on("message", async ({ home, vault }: { home?: string; vault?: string }) => {
  await server?.close();
  server = home ? await startServer({ home: resolveHomePaths(home), vault, port }) : undefined;
  if (server) port = Number(new URL(server.url).port);
  const link = await server?.systemClient("createSignInLink", {});
  process.send!({ url: server?.url, home, signInUrl: link?.url });
});
