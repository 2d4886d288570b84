import { Argument, type Command } from "commander";
import { GUARDRAIL_JOBS } from "@/lib/domain/guardrails/source";
import { lazy } from "./helpers";
import { runNudge } from "../nudge";

export function defineGuardrailCommands(program: Command): void {
  program.commandsGroup("Watching over agents:");

  program
    .command("guard")
    .description(
      "read the outside boards, run the guardrails or write an audit; changes no work, needs no server",
    )
    .addArgument(new Argument("<job>").choices(GUARDRAIL_JOBS))
    .option("--hermes <file>", "a Hermes kanban.db, or Hermes' folder, instead of the one in Settings")
    .action(lazy(async () => (await import("../guardrails")).runGuard));

  program
    .command("nudge")
    .description("deliver the nudges that are due")
    .option("--dry-run", "show each payload, and send nothing")
    .action(runNudge);
}
