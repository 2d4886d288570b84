import { accessSync, constants, existsSync, statfsSync, statSync } from "node:fs";
import path from "node:path";
import { backUp, backupsIn } from "@/db/backup";
import { howToRestore, openLedger } from "@/db/open";
import { API_ROOT } from "@/lib/contracts/protocol";
import { DAY, type Instant, secondsBetween } from "@/lib/domain/agenda/time";
import { refusalIn } from "@/lib/domain/decision";
import type { SetUpCheck } from "@/lib/domain/keeping/state";
import { type Adapter, ADAPTERS } from "@/lib/domain/nudges/adapter";
import { ADAPTER_NAMES } from "@/lib/domain/nudges/nudge";
import type { Settings } from "@/lib/domain/settings";
import { counted, sayBytes, shellWord } from "@/lib/domain/text";
import { adapterFor } from "@/lib/integrations/nudges";
import { readSettings } from "@/lib/ledger/settings/settings";
import { checkVault } from "../folders";
import { type Home, homeAt, runningServer, warningsAbout } from "../home";
import { listenOnLoopback } from "../listen";
import { shippedMigrations } from "../open-home";
import { backupFolderOf, backupState, ledgerFiles, noteBackupState } from "./backup-state";
import { inScratch, withLedger } from "./own-ledger";
import { restore } from "./restore";
import { verifyLedger } from "./verify";

const LEAST_NODE = [20, 19] as const;
const LEAST_FREE_BYTES = 200e6;

type Finding = Omit<SetUpCheck, "name">;
const fine = (detail: string): Finding => ({ state: "ok", detail, fix: null });
const warning = (detail: string, fix: string): Finding => ({ state: "warn", detail, fix });
const fault = (detail: string, fix: string): Finding => ({ state: "fail", detail, fix });

/** It changes nothing but its own note of the drill. */
export async function doctor(
  home: Home,
  { port, now }: { port: number; now: Instant },
): Promise<{ ok: boolean; checks: SetUpCheck[] }> {
  const checks: SetUpCheck[] = [];
  const check = async (name: string, look: () => Finding | Promise<Finding>) => {
    try {
      checks.push({ name, ...(await look()) });
    } catch (error) {
      checks.push({ name, ...faultOf(error) });
    }
  };

  await check("Node", checkNode);
  await check("Port", () => checkPort(home, port));
  await check("Home folder", () => checkHome(home));
  let settings = undefined as Settings | undefined;
  await check("Ledger", async () => {
    settings = await withLedger(home, readSettings);
    const { events, problems } = await verifyLedger(home);
    return problems[0]
      ? fault(problems[0], `\`docket verify\` lists all that is wrong. ${howToRestore(ledgerFiles(home))}`)
      : fine(`${counted(events, "event")}, all as written.`);
  });
  const known = settings;
  if (known) {
    await check("Vault", () => checkVaultFolder(home, known));
    await check("Backups", () => checkBackups(home, known, now));
    await check("Restore drill", () => drill(home, known, now));
    for (const name of ADAPTERS) {
      const destination = known.adapters[name];
      if (destination)
        await check(ADAPTER_NAMES[name], () => checkAdapter(adapterFor(name, destination), destination.live));
    }
  }
  return { ok: checks.every(({ state }) => state !== "fail"), checks };
}

function faultOf(error: unknown): Finding {
  const refusal = refusalIn(error);
  return { state: "fail", detail: refusal?.detail ?? (error as Error).message, fix: refusal?.hint ?? null };
}

function checkNode(): Finding {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  const detail = `This is Node ${process.versions.node}.`;
  return major > LEAST_NODE[0] || (major === LEAST_NODE[0] && minor >= LEAST_NODE[1])
    ? fine(detail)
    : fault(detail, `Install Node ${LEAST_NODE.join(".")} or later.`);
}

async function checkPort(home: Home, port: number): Promise<Finding> {
  const server = runningServer(home);
  if (server) {
    const answer = await fetch(`${server.url}${API_ROOT}/health`, {
      signal: AbortSignal.timeout(10_000),
    }).catch(() => undefined);
    return answer?.ok
      ? fine(`Docket is running at ${server.url}.`)
      : warning(`Docket does not answer at ${server.url}.`, "Start it again.");
  }
  const held = await listenOnLoopback(port, (_request, response) => response.destroy()).catch(
    () => undefined,
  );
  await held?.close();
  return held
    ? fine(`Docket is not running, and port ${port} is free.`)
    : warning(
        `Docket is not running, and another program has port ${port}.`,
        "Stop that program, or give Docket another --port.",
      );
}

function checkHome(home: Home): Finding {
  if (!existsSync(home.folder))
    return fault(`There is no folder ${home.folder}.`, "Check --home, or start Docket once.");
  accessSync(home.folder, constants.R_OK | constants.W_OK);
  const open = [home.folder, home.ledger, home.ownerKey].find(
    (file) => existsSync(file) && statSync(file).mode & 0o077,
  );
  if (open) return fault(`Other users have access to ${open}.`, `Run: chmod go-rwx ${shellWord(open)}`);
  const { bavail, bsize } = statfsSync(home.folder);
  const needed = Math.max(
    LEAST_FREE_BYTES,
    2 * (statSync(home.ledger, { throwIfNoEntry: false })?.size ?? 0),
  );
  if (bavail * bsize < needed)
    return warning(`Its disk has only ${sayBytes(bavail * bsize)} free.`, "Free some space.");
  const [risk] = warningsAbout(home);
  return risk
    ? warning(risk, "Stop Docket, move the folder, and give the new place as --home.")
    : fine(`${home.folder} is private, and its disk has ${sayBytes(bavail * bsize)} free.`);
}

function checkVaultFolder(home: Home, { vaultPath }: Settings): Finding {
  if (vaultPath === null) return fine("None is chosen.");
  const checked = checkVault(home, vaultPath);
  return checked.ok
    ? fine(`${vaultPath} can be read.`)
    : fault(checked.refusal.detail, "Connect its disk, or choose the vault again in Settings.");
}

function checkBackups(home: Home, settings: Settings, now: Instant): Finding {
  const folder = backupFolderOf(home, settings);
  const [all, { problem }] = [backupsIn(folder), backupState(home)];
  const [newest] = all;
  if (settings.backupFolder && !existsSync(folder))
    return fault(
      `Their folder, ${folder}, is not there.`,
      "Connect its disk, or choose another folder in Settings.",
    );
  if (problem)
    return fault(`The last attempt went wrong. ${problem.detail}`, "Mend that, and run `docket backup`.");
  if (!newest)
    return warning(
      `There is none in ${folder}.`,
      "Run `docket backup`. A running Docket takes one each day.",
    );
  const detail = `${counted(all.length, "backup")} in ${folder}, the newest of ${newest.at}.`;
  if (secondsBetween(newest.at, now) > settings.backupOverdueDays * DAY)
    return warning(detail, "Run `docket backup`.");
  return statSync(folder).dev === statSync(home.folder).dev
    ? warning(
        `${detail} They are on the same disk as the ledger.`,
        "Choose a folder on another disk in Settings, or see that this one is copied.",
      )
    : fine(detail);
}

/** The real restore, into a home that is thrown away. Without a backup, it tries one made for the purpose. */
async function drill(home: Home, settings: Settings, now: Instant): Promise<Finding> {
  const newest = backupsIn(backupFolderOf(home, settings))[0]?.path;
  try {
    const { events } = await inScratch(async (folder) => {
      const file = newest ?? (await withLedger(home, (db) => backUp(db.$client, folder, now)));
      const trial = homeAt(path.join(folder, "home"));
      const restored = await restore(trial, file, { now });
      openLedger(ledgerFiles(trial), shippedMigrations(), now).$client.close();
      return restored;
    });
    noteBackupState(home, { drill: { at: now, problem: null }, restoreVerifiedAt: now });
    return fine(`${newest ?? "A trial backup"} came back whole, with ${counted(events, "event")}.`);
  } catch (error) {
    const { detail } = faultOf(error);
    noteBackupState(home, { drill: { at: now, problem: detail } });
    return fault(detail, "Take a new backup with `docket backup`, and check the disk that it goes to.");
  }
}

async function checkAdapter(adapter: Adapter, live: boolean): Promise<Finding> {
  const problem = await adapter.verify();
  if (problem) return (live ? fault : warning)(problem, "Correct it in Settings, under Nudges.");
  return fine(live ? "It is on." : "It is in dry run.");
}
