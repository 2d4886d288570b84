import { homedir } from "node:os";
import path from "node:path";
import {
  commandRunner,
  type ServiceJob,
  type ServiceManager,
  RESTART_SECONDS,
  STOP_SECONDS,
} from "./manager";

const { runOrThrow } = commandRunner(
  "systemctl",
  "A user's service needs that user's own systemd: log in as the user, without su or sudo.",
);
const systemctl = (...args: string[]) => runOrThrow("--user", ...args);

export function createSystemdManager(name: string): ServiceManager {
  const unit = `${name}.service`;
  const chosen = process.env.XDG_CONFIG_HOME;
  const config = chosen && path.isAbsolute(chosen) ? chosen : path.join(homedir(), ".config");

  return {
    file: path.join(config, "systemd", "user", unit),
    advice:
      "It starts when you log in. For it to run from boot and outlast your login, run `loginctl enable-linger`.",
    render: renderUnitFile,
    start() {
      systemctl("daemon-reload");
      systemctl("enable", unit);
      systemctl("restart", unit);
      return Promise.resolve();
    },
    stop() {
      systemctl("disable", "--now", unit);
      return Promise.resolve();
    },
    reloadAfterRemoval: () => void systemctl("daemon-reload"),
    pid: () => Number(systemctl("show", "--property=MainPID", "--value", unit)) || undefined,
  };
}

function renderUnitFile({ command, searchPath, outputFile }: ServiceJob): string {
  // systemd rejects a program path that contains a quote or a backslash, and treats `$` there specially. Such a path
  // is run through `env`.
  const words = /["'\\$]/.test(command[0]) ? ["/usr/bin/env", ...command] : command;
  return `[Unit]
Description=Docket
StartLimitIntervalSec=0

[Service]
ExecStart=${words.map((word) => quoteUnitValue(word).split("$").join("$$")).join(" ")}
Environment=${quoteUnitValue(`PATH=${searchPath}`)}
Restart=always
RestartSec=${RESTART_SECONDS}
KillMode=mixed
TimeoutStopSec=${STOP_SECONDS}
StandardOutput=truncate:${escapeSpecifiers(outputFile)}
StandardError=inherit

[Install]
WantedBy=default.target
`;
}

function quoteUnitValue(word: string): string {
  return `"${escapeSpecifiers(word).replace(/["\\]/g, "\\$&")}"`;
}

function escapeSpecifiers(text: string): string {
  return text.replaceAll("%", "%%");
}
