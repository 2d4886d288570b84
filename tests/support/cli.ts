import { vi } from "vitest";
import { main } from "@/lib/cli/main";
import { CLEAN_ENV } from "./server";

/**
 * Runs a `docket` command in this process, which is far cheaper than starting one. Use `runDocketCli` when the test is
 * about the process itself: its stdin, its signals or its real exit status.
 */
export async function callDocketCli(args: string[], env: Record<string, string> = {}) {
  const printed = { stdout: "", stderr: "" };
  const spies = (["stdout", "stderr"] as const).flatMap((name) => [
    vi.spyOn(process[name], "write").mockImplementation((text) => {
      printed[name] += text;
      return true;
    }),
    // A command's listeners would outlast it.
    vi.spyOn(process[name], "on").mockReturnThis(),
  ]);
  const outerEnv = process.env;
  process.env = { ...CLEAN_ENV, ...env };
  try {
    await main(args);
    return { status: process.exitCode ?? 0, ...printed };
  } finally {
    process.env = outerEnv;
    process.exitCode = undefined;
    for (const spy of spies) spy.mockRestore();
  }
}
