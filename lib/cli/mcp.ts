import path from "node:path";
import { serveMcp } from "@/lib/mcp/server";
import { PACKAGE_ROOT, DOCKET_VERSION } from "@/lib/runtime/root";
import { createCliClient } from "./connect";
import type { GlobalCliOptions } from "./output";

export function runMcpCommand(options: GlobalCliOptions): void {
  const idle = process.env.DOCKET_MCP_IDLE_EXIT_MS;
  if (idle && !/^[1-9]\d{0,8}$/.test(idle))
    throw new Error("DOCKET_MCP_IDLE_EXIT_MS should be a whole number of milliseconds.");
  serveMcp({
    client: createCliClient(options, "agent", "mcp"),
    version: DOCKET_VERSION,
    skills: path.join(PACKAGE_ROOT, "skills"),
    idleMs: idle ? Number(idle) : undefined,
  });
}
