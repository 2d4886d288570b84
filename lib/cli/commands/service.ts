import type { Command } from "commander";
import { run, wholeNumber } from "./define";
import { DEFAULT_PORT } from "./setting-up";

export function defineService(program: Command): void {
  const service = () => import("../service");
  program.commandsGroup("Running and setting up:");
  const group = program.command("service").description("keep Docket running, with launchd or systemd");

  group
    .command("install")
    .description("start Docket now and at each login; run it again after an upgrade")
    .option("--port <n>", "the port on localhost", wholeNumber(1, 65535), DEFAULT_PORT)
    .option("--print", "only show the file that would be written")
    .action(run(async () => (await service()).install));
  group
    .command("status")
    .description("say whether the service is running, and if not, why")
    .action(run(async () => (await service()).status));
  group
    .command("uninstall")
    .description("stop and remove the service; the home folder stays")
    .action(run(async () => (await service()).uninstall));
}
