import { homedir, userInfo } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  commandRunner,
  type ServiceJob,
  type ServiceManager,
  RESTART_SECONDS,
  STOP_SECONDS,
} from "./manager";

const POLL_INTERVAL_MS = 200;

const launchctl = commandRunner(
  "launchctl",
  "An agent needs its user to be logged in at the Mac's own screen: SSH alone is not enough, and sudo is not wanted.",
);

export function createLaunchdManager(name: string): ServiceManager {
  const label = `local.${name}`;
  const file = path.join(homedir(), "Library", "LaunchAgents", `${label}.plist`);
  const domain = `gui/${userInfo().uid}`;
  const target = `${domain}/${label}`;
  const isLoaded = () => launchctl.run("print", target).status === 0;

  async function stop(): Promise<void> {
    if (!isLoaded()) return;
    // `bootout` can return, even with an error, while the job is still stopping. Loading the job again fails until it
    // has stopped, so this polls until it is gone.
    launchctl.run("bootout", target);
    for (let waited = 0; waited <= (STOP_SECONDS + 2) * 1000; waited += POLL_INTERVAL_MS) {
      if (!isLoaded()) return;
      await sleep(POLL_INTERVAL_MS);
    }
    launchctl.runOrThrow("bootout", target);
  }

  return {
    file,
    advice: "It starts when you log in. For it to come back after a power cut, turn on automatic login.",
    render: (job) => renderPropertyList(label, job),
    async start() {
      await stop();
      launchctl.runOrThrow("enable", target);
      launchctl.runOrThrow("bootstrap", domain, file);
    },
    stop,
    // There is nothing to reload, because launchd keeps no copy of a job after `bootout`.
    reloadAfterRemoval: () => undefined,
    pid: () => Number(/^\s*pid = (\d+)$/m.exec(launchctl.run("print", target).stdout)?.[1]) || undefined,
  };
}

/**
 * Renders the launchd property list. The process type is `Interactive` because launchd otherwise throttles the job's
 * disk and processor use, which would slow down pages.
 */
function renderPropertyList(label: string, { command, searchPath, outputFile }: ServiceJob): string {
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>
  ${plistString(label)}
  <key>ProgramArguments</key>
  <array>
    ${command.map(plistString).join("\n    ")}
  </array>
  <key>EnvironmentVariables</key>
  <dict>
    <key>PATH</key>
    ${plistString(searchPath)}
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
  ${plistString(outputFile)}
  <key>StandardErrorPath</key>
  ${plistString(outputFile)}
</dict>
</plist>
`;
}

function plistString(text: string): string {
  return `<string>${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;")}</string>`;
}
