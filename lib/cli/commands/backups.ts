import { type Command, Option } from "commander";
import { lazy, wholeNumber } from "./helpers";
import { DEFAULT_PORT } from "../connect";

const KEY_OPTION = ["--key <file>", "your saved copy of the key, for an encrypted backup"] as const;

export function defineBackupCommands(program: Command): void {
  const backups = () => import("../backups");
  program.commandsGroup("Keeping the data (no server is needed):");

  program
    .command("backup")
    .description("take a backup now, and verify it")
    .option("--save-key <file>", "first save a copy of the key; backups outside the home are then encrypted")
    .action(lazy(async () => (await backups()).runBackup));

  program
    .command("restore")
    .description("bring back a backup or a full export; the present ledger is set aside")
    .argument("<file>")
    .option("--force", "even if its history does not verify")
    .option(...KEY_OPTION)
    .action(lazy(async () => (await backups()).runRestore));

  program
    .command("export")
    .description("write everything but credentials as JSON Lines, or the cards for reading")
    .argument("<file>", "a new or empty folder, for Markdown")
    .option("--redacted", "private work by its ref only, and nothing more sensitive")
    .addOption(new Option("--markdown", "a note for each case and task").conflicts(["csv", "jsonl"]))
    .addOption(new Option("--csv", "one sheet; a name that ends in .csv says so too").conflicts("jsonl"))
    .option("--jsonl", "JSON Lines, whatever the name")
    .option("--replace", "take the place of an earlier export without asking")
    .action(lazy(async () => (await backups()).runExport));

  program
    .command("verify")
    .description("check the ledger's file, history, statuses and passkey signatures")
    .argument("[file]", "a backup or a full export to check instead")
    .option(...KEY_OPTION)
    .action(lazy(async () => (await backups()).runVerify));

  program
    .command("doctor")
    .description("check the set-up, do a restore drill, and say what to mend")
    .option("--port <n>", "the port that Docket would run on", wholeNumber(0, 65535), DEFAULT_PORT)
    .action(lazy(async () => (await backups()).runDoctor));

  // The server runs this command in a separate process when erasing a text, so that large backups do not delay its
  // responses.
  program
    .command("erase-in-backups", { hidden: true })
    .description("erase the text on standard input in every backup")
    .option("--preview", "only count where it is")
    .action(lazy(async () => (await backups()).runEraseInBackups));
}
