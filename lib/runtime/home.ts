import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";

export type Home = ReturnType<typeof homeAt>;

export interface RunningServer {
  url: string;
  pid: number;
}

export function homeAt(chosen: string | undefined) {
  const folder = chosen ? absolute(chosen) : defaultHome();
  const file = (name: string) => path.join(folder, name);
  return {
    folder,
    ledger: file("ledger.db"),
    backups: file("backups"),
    index: file("index.db"),
    cardIndex: file("card-index.db"),
    evidence: file("evidence"),
    outbox: file("outbox"),
    watched: file("watched.json"),
    texts: file("waiting-texts"),
    fixtures: file("fixtures"),
    skills: file("skills"),
    noteVersions: file("note-versions"),
    backupState: file("backups.json"),
    backupLock: file("backup.lock"),
    marks: file("marks.json"),
    /** A restore is built in the first, and is certain once that has become the second. */
    restoring: file("restoring"),
    restored: file("restored"),
    setAside: file("set-aside"),
    logs: file("logs"),
    reports: file("reports"),
    snapshots: file("snapshots"),
    /** What a guard job found, until the server has taken it in. */
    guardRun: file("guard-run.json"),
    guardLock: file("guard.lock"),
    /** Its presence says that this home has had a ledger. */
    id: file("home.id"),
    ownerKey: file("owner.key"),
    lock: file("server.lock"),
    server: file("server.json"),
  };
}

export function absolute(typed: string): string {
  return path.resolve(expandTilde(typed));
}

/** A shell leaves the tilde alone in `--vault=~/Notes`, and a form has no shell. */
export function expandTilde(typed: string): string {
  return typed.replace(/^~(?=$|\/)/, () => homedir());
}

function defaultHome(): string {
  if (process.platform === "darwin") return path.join(homedir(), "Library", "Application Support", "Docket");
  const data = process.env.XDG_DATA_HOME;
  return path.join(data && path.isAbsolute(data) ? data : path.join(homedir(), ".local", "share"), "docket");
}

export function runningServer(home: Home): RunningServer | undefined {
  try {
    const server = JSON.parse(readFileSync(home.server, "utf8")) as RunningServer;
    // Signal 0 only asks whether the process is there.
    process.kill(server.pid, 0);
    return server;
  } catch {
    return undefined;
  }
}

const SYNCED = /\/(Dropbox|OneDrive[^/]*|Google Drive|Nextcloud|Mobile Documents|CloudStorage)(\/|$)/;

export function warningsAbout({ folder }: Home): string[] {
  const above = folder
    .split(path.sep)
    .map((_, index, names) => names.slice(0, index + 1).join(path.sep) || path.sep);
  const within = (marker: string) => above.some((parent) => existsSync(path.join(parent, marker)));
  return [
    within(".git") &&
      `The home folder ${folder} is in a git tree, where its ledger and key could be committed.`,
    (SYNCED.test(folder) || within(".stfolder")) &&
      `The home folder ${folder} seems to be synced, which can damage a live ledger.`,
  ].filter((warning) => warning !== false);
}
