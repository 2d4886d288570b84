import path from "node:path";
import { serveMcp } from "@/lib/mcp/server";
import { PACKAGE_ROOT, DOCKET_VERSION } from "@/lib/runtime/root";
import { connect } from "./connect";
import type { CliOptions } from "./output";

export function runMcp(options: CliOptions): void {
  const idle = process.env.DOCKET_MCP_IDLE_EXIT_MS;
  if (idle && !/^[1-9]\d{0,8}$/.test(idle))
    throw new Error("DOCKET_MCP_IDLE_EXIT_MS should be a whole number of milliseconds.");
  serveMcp({
    client: connect(options, "agent", "mcp"),
    version: DOCKET_VERSION,
    skills: path.join(PACKAGE_ROOT, "skills"),
    idleMs: idle ? Number(idle) : undefined,
  });
}
