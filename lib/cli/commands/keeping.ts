import { type Command, Option } from "commander";
import { run, wholeNumber } from "./define";
import { DEFAULT_PORT } from "./setting-up";

export function defineKeeping(program: Command): void {
  const keeping = () => import("../keeping");
  program.commandsGroup("Keeping the data (no server is needed):");

  program
    .command("backup")
    .description("take a backup now, and verify it")
    .action(run(async () => (await keeping()).backup));

  program
    .command("restore")
    .description("bring back a backup or a full export; the present ledger is set aside")
    .argument("<file>")
    .option("--force", "even if its history does not verify")
    .action(run(async () => (await keeping()).restoreFrom));

  program
    .command("export")
    .description("write everything but credentials as JSON Lines, or the cards for reading")
    .argument("<file>", "a new or empty folder, for Markdown")
    .option("--redacted", "private work by its ref only, and nothing more sensitive")
    .addOption(new Option("--markdown", "a note for each case and task").conflicts(["csv", "jsonl"]))
    .addOption(new Option("--csv", "one sheet; a name that ends in .csv says so too").conflicts("jsonl"))
    .option("--jsonl", "JSON Lines, whatever the name")
    .action(run(async () => (await keeping()).exportTo));

  program
    .command("verify")
    .description("check the ledger's file, history, statuses and passkey signatures")
    .argument("[file]", "a backup or a full export to check instead")
    .action(run(async () => (await keeping()).verify));

  program
    .command("doctor")
    .description("check the set-up, do a restore drill, and say what to mend")
    .option("--port <n>", "the port that Docket would run on", wholeNumber(0, 65535), DEFAULT_PORT)
    .action(run(async () => (await keeping()).checkSetUp));
}
