import { startDemoServer } from "@/lib/cli/demo/demo";
import { addSeconds, DAY_SECONDS } from "@/lib/domain/agenda/time";
import { resolveHomePaths } from "@/lib/runtime/home";
import { type DocketServer, startServer } from "@/lib/runtime/server";

// Each message ends the server that is running, and starts another unless it is "stop".

export type HostRequest = { port?: number } & (
  { home: string; vault?: string; daysAgo?: number } | { demoFolder: string }
);

async function start({ port = 0, ...request }: HostRequest) {
  if ("demoFolder" in request) {
    const demo = await startDemoServer(request.demoFolder, port);
    await demo.seed();
    return demo;
  }
  const { vault, daysAgo = 0 } = request;
  const home = resolveHomePaths(request.home);
  const clock = () => addSeconds(new Date().toISOString(), -daysAgo * DAY_SECONDS);
  return { home, server: await startServer({ home, vault, port, clock }) };
}

let running: DocketServer | undefined;

// Next.js adds its listeners again for each server.
process.setMaxListeners(0);
process.on("disconnect", () => process.exit());

process.on("message", async (request: HostRequest | "stop") => {
  await running?.close();
  running = undefined;
  if (request === "stop") return process.send!("stopped");
  const { server, home } = await start(request);
  running = server;
  const link = await server.systemClient("createSignInLink", {});
  process.send!({ url: server.url, home: home.folder, signInUrl: link.url });
});
