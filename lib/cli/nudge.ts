import { keysOf } from "@/lib/domain/values";
import { createCliClient } from "./connect";
import { type GlobalCliOptions, EXIT_CODES, printJsonOrText } from "./output";

export async function runNudgeCommand(options: GlobalCliOptions & { dryRun?: boolean }): Promise<void> {
  const client = createCliClient(options, "owner");
  const answer = await client("runNudges", { dryRun: options.dryRun ?? false });
  const lines = answer.items.map(
    ({ adapter, result, reason, payload }) =>
      `${adapter}: ${result}. ${reason ?? ""}`.trim() + `\n  ${JSON.stringify(payload)}`,
  );
  const isSetUp = lines.length > 0 || keysOf((await client("getSettings", {})).adapters).length > 0;
  printJsonOrText(
    options,
    answer,
    lines.join("\n") ||
      (isSetUp ? "Nothing needs a nudge." : "No adapter is set up. Add one in Settings, under Nudges."),
  );
  if (answer.items.some(({ result }) => result === "error")) process.exitCode = EXIT_CODES.failed;
}
