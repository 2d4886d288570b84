import { Command, CommanderError, Option } from "commander";
import { DOCKET_VERSION } from "@/lib/runtime/root";
import { defineAgentCommands } from "./commands/agents";
import { defineDailyCommands } from "./commands/daily";
import { defineImportCommand } from "./commands/imports";
import { defineBackupCommands } from "./commands/backups";
import { defineGuardrailCommands } from "./commands/guardrails";
import { defineServiceCommands } from "./commands/service";
import { defineSetupCommands } from "./commands/setup";
import { type CliOptions, EXIT_CODES, printFailure, printJson } from "./output";

export function createCliProgram(dev = false): Command {
  const program = new Command("docket")
    .description("A board and review console for one person and their AI agents.")
    .version(DOCKET_VERSION)
    .addOption(new Option("--home <dir>", "the folder that holds the ledger").env("DOCKET_HOME"))
    .option("--json", "print one JSON value")
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError("Add --help to see what it takes.")
    .addHelpText("after", "\nExit status: 0 done, 1 refused or failed, 2 wrong usage, 3 no work.")
    // Every command gets --home and --json among its own options.
    .hook("preAction", (root, command) => {
      for (const [name, value] of Object.entries(root.opts())) command.setOptionValue(name, value);
    })
    .exitOverride();
  defineSetupCommands(program, dev);
  defineDailyCommands(program);
  defineAgentCommands(program);
  defineGuardrailCommands(program);
  defineBackupCommands(program);
  defineImportCommand(program);
  defineServiceCommands(program);
  return program;
}

export async function main(argv: string[], { dev = false } = {}): Promise<void> {
  const program = createCliProgram(dev);
  // `docket list | head` closes the pipe early. That is not a failure, so errors on stdout are ignored.
  process.stdout.on("error", () => undefined);

  try {
    // `serve` is the default command, so without this check a mistyped command would be passed to it as an argument.
    const first =
      argv.find((word, at) => !["--json", "--home"].includes(word) && argv[at - 1] !== "--home") ?? "";
    if (
      /^\w/.test(first) &&
      first !== "help" &&
      !program.commands.some((command) => command.name() === first)
    )
      program.error(`error: unknown command '${first}'`);
    await program.parseAsync(argv, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) {
      printFailure(program.opts<CliOptions>(), error);
      process.exitCode = EXIT_CODES.failed;
    } else if (error.exitCode !== EXIT_CODES.done) {
      // Parsing may have failed before it reached --json, so the flag is looked for in the raw arguments.
      if (argv.includes("--json")) printJson({ code: "usage", detail: error.message });
      process.exitCode = EXIT_CODES.usage;
    }
  }
}
