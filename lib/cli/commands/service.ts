import type { Command } from "commander";
import { lazy, wholeNumber } from "./helpers";
import { DEFAULT_PORT } from "../connect";

export function defineServiceCommands(program: Command): void {
  const service = () => import("../service");
  program.commandsGroup("Running and setting up:");
  const group = program.command("service").description("keep Docket running, with launchd or systemd");

  group
    .command("install")
    .description("start Docket now and at each login; run it again after an upgrade")
    .option(
      "--port <n>",
      `the port on localhost (default: the one that it has, or ${DEFAULT_PORT})`,
      wholeNumber(1, 65535),
    )
    .option("--print", "only show the file that would be written")
    .action(lazy(async () => (await service()).runServiceInstall));
  group
    .command("status")
    .description("say whether the service is running, and if not, why")
    .action(lazy(async () => (await service()).runServiceStatus));
  group
    .command("uninstall")
    .description("stop and remove the service; the home folder stays")
    .action(lazy(async () => (await service()).runServiceUninstall));
}
