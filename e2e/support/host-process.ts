import { resolveHomePaths } from "@/lib/runtime/home";
import { type DocketServer, startServer } from "@/lib/runtime/server";

// Each message ends the server that is running, and starts another if it names a home.

let server: DocketServer | undefined;

// Next.js adds its listeners again for each server.
process.setMaxListeners(0);

process.on("message", async ({ home, vault }: { home?: string; vault?: string }) => {
  await server?.close();
  server = home ? await startServer({ home: resolveHomePaths(home), vault, port: 0 }) : undefined;
  const link = await server?.systemClient("createSignInLink", {});
  process.send!({ url: server?.url, home, signInUrl: link?.url });
});
