import { homedir } from "node:os";
import path from "node:path";
import { controlWith, type Job, type Manager, RESTART_SECONDS, STOP_SECONDS } from "./manager";

const { demand } = controlWith(
  "systemctl",
  "A user's service needs that user's own systemd: log in as the user, without su or sudo.",
);
const systemctl = (...args: string[]) => demand("--user", ...args);

export function systemd(name: string): Manager {
  const unit = `${name}.service`;
  const chosen = process.env.XDG_CONFIG_HOME;
  const config = chosen && path.isAbsolute(chosen) ? chosen : path.join(homedir(), ".config");

  return {
    file: path.join(config, "systemd", "user", unit),
    advice:
      "It starts when you log in. For it to run from boot and outlast your login, run `loginctl enable-linger`.",
    render: unitFile,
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
    forget: () => void systemctl("daemon-reload"),
    pid: () => Number(systemctl("show", "--property=MainPID", "--value", unit)) || undefined,
  };
}

function unitFile({ command, searchPath, output }: Job): string {
  // systemd takes no program whose path has a quote or a backslash, and reads a `$` there in its own way.
  const words = /["'\\$]/.test(command[0]) ? ["/usr/bin/env", ...command] : command;
  return `[Unit]
Description=Docket
StartLimitIntervalSec=0

[Service]
ExecStart=${words.map((word) => quoted(word).split("$").join("$$")).join(" ")}
Environment=${quoted(`PATH=${searchPath}`)}
Restart=always
RestartSec=${RESTART_SECONDS}
KillMode=mixed
TimeoutStopSec=${STOP_SECONDS}
StandardOutput=truncate:${withoutSpecifiers(output)}
StandardError=inherit

[Install]
WantedBy=default.target
`;
}

function quoted(word: string): string {
  return `"${withoutSpecifiers(word).replace(/["\\]/g, "\\$&")}"`;
}

function withoutSpecifiers(text: string): string {
  return text.replaceAll("%", "%%");
}
