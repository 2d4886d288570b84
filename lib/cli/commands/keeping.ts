import type { Command } from "commander";
import { run } from "./define";

export function defineKeeping(program: Command): void {
  const keeping = () => import("../keeping");
  program.commandsGroup("Keeping the data (no server needed):");

  program
    .command("verify")
    .description("check the ledger and its history, or a backup or an export")
    .argument("[file]", "a backup or a full export; the ledger if left out")
    .action(run(async () => (await keeping()).verify));
}
