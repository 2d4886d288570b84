import { homedir, userInfo } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { controlWith, type Job, type Manager, RESTART_SECONDS, STOP_SECONDS } from "./manager";

const LOOK_MS = 200;

const launchctl = controlWith(
  "launchctl",
  "An agent needs its user to be logged in at the Mac's own screen: SSH alone is not enough, and sudo is not wanted.",
);

export function launchd(name: string): Manager {
  const label = `local.${name}`;
  const file = path.join(homedir(), "Library", "LaunchAgents", `${label}.plist`);
  const domain = `gui/${userInfo().uid}`;
  const target = `${domain}/${label}`;
  const isLoaded = () => launchctl.attempt("print", target).status === 0;

  async function stop(): Promise<void> {
    if (!isLoaded()) return;
    // It can return, even with a failure, while the job is still ending. Loading again fails until that is over.
    launchctl.attempt("bootout", target);
    for (let waited = 0; waited <= (STOP_SECONDS + 2) * 1000; waited += LOOK_MS) {
      if (!isLoaded()) return;
      await sleep(LOOK_MS);
    }
    launchctl.demand("bootout", target);
  }

  return {
    file,
    advice: "It starts when you log in. For it to come back after a power cut, turn on automatic login.",
    render: (job) => propertyList(label, job),
    async start() {
      await stop();
      launchctl.demand("enable", target);
      launchctl.demand("bootstrap", domain, file);
    },
    stop,
    // launchd keeps no copy of a job that has been booted out.
    forget: () => undefined,
    pid: () => Number(/^\s*pid = (\d+)$/m.exec(launchctl.attempt("print", target).stdout)?.[1]) || undefined,
  };
}

/** `Interactive`, because launchd otherwise throttles a job's disk and processor, and pages would feel it. */
function propertyList(label: string, { command, searchPath, output }: Job): string {
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>
  ${string(label)}
  <key>ProgramArguments</key>
  <array>
    ${command.map(string).join("\n    ")}
  </array>
  <key>EnvironmentVariables</key>
  <dict>
    <key>PATH</key>
    ${string(searchPath)}
  </dict>
  <key>RunAtLoad</key>
  <true/>
  <key>KeepAlive</key>
  <true/>
  <key>ThrottleInterval</key>
  <integer>${RESTART_SECONDS}</integer>
  <key>ExitTimeOut</key>
  <integer>${STOP_SECONDS}</integer>
  <key>ProcessType</key>
  <string>Interactive</string>
  <key>StandardOutPath</key>
  ${string(output)}
  <key>StandardErrorPath</key>
  ${string(output)}
</dict>
</plist>
`;
}

function string(text: string): string {
  return `<string>${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;")}</string>`;
}
