import { Argument, type Command } from "commander";
import { GUARD_JOBS } from "@/lib/domain/guardrails/source";
import { run } from "./define";

export function defineOversight(program: Command): void {
  program.commandsGroup("Watching over agents:");

  program
    .command("guard")
    .description(
      "read the outside boards, run the guardrails or write an audit; changes no work, needs no server",
    )
    .addArgument(new Argument("<job>").choices(GUARD_JOBS))
    .option("--hermes <file>", "a Hermes kanban.db, or Hermes' folder, instead of the one in Settings")
    .action(run(async () => (await import("../guard")).guard));

  program
    .command("nudge")
    .description("deliver the nudges that are due")
    .option("--dry-run", "show each payload, and send nothing")
    .action(run(async () => (await import("../nudge")).nudge));
}
