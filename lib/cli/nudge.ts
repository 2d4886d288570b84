import { keysOf } from "@/lib/domain/values";
import { connect } from "./connect";
import { type CliOptions, EXIT_CODES, print } from "./output";

export async function runNudge(options: CliOptions & { dryRun?: boolean }) {
  const client = connect(options, "owner");
  const answer = await client("runNudges", { dryRun: options.dryRun ?? false });
  const lines = answer.items.map(
    ({ adapter, result, reason, payload }) =>
      `${adapter}: ${result}. ${reason ?? ""}`.trim() + `\n  ${JSON.stringify(payload)}`,
  );
  const isSetUp = lines.length > 0 || keysOf((await client("getSettings", {})).adapters).length > 0;
  print(
    options,
    answer,
    lines.join("\n") ||
      (isSetUp ? "Nothing needs a nudge." : "No adapter is set up. Add one in Settings, under Nudges."),
  );
  if (answer.items.some(({ result }) => result === "error")) process.exitCode = EXIT_CODES.failed;
}
