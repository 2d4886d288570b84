import { Command, CommanderError, Option } from "commander";
import { VERSION } from "@/lib/runtime/root";
import { defineAgents } from "./commands/agents";
import { defineDaily } from "./commands/daily";
import { defineImporting } from "./commands/importing";
import { defineKeeping } from "./commands/keeping";
import { defineOversight } from "./commands/oversight";
import { defineService } from "./commands/service";
import { defineSettingUp } from "./commands/setting-up";
import { type CommonOptions, EXIT, print, printFailure } from "./output";

export function defineProgram(dev = false): Command {
  const program = new Command("docket")
    .description("A board and review console for one person and their AI agents.")
    .version(VERSION)
    .addOption(new Option("--home <dir>", "the folder that holds the ledger").env("DOCKET_HOME"))
    .option("--json", "print one JSON value")
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError("Add --help to see what it takes.")
    .addHelpText("after", "\nExit status: 0 done, 1 refused or failed, 2 wrong usage, 3 no work.")
    .exitOverride();
  defineSettingUp(program, dev);
  defineDaily(program);
  defineAgents(program);
  defineOversight(program);
  defineKeeping(program);
  defineImporting(program);
  defineService(program);
  return program;
}

export async function main(argv: string[], { dev = false } = {}): Promise<void> {
  const program = defineProgram(dev);
  // `docket list | head` closes the pipe early, which is no failure.
  process.stdout.on("error", () => undefined);

  try {
    // Without this, a mistyped command would be taken for an argument to `serve`.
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
      printFailure(program.opts<CommonOptions>(), error);
      process.exitCode = EXIT.failed;
    } else if (error.exitCode !== EXIT.done) {
      // The options may not have been read as far as this one.
      if (argv.includes("--json")) print({ json: true }, { code: "usage", detail: error.message }, "");
      process.exitCode = EXIT.usage;
    }
  }
}
