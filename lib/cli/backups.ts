import { text as readAll } from "node:stream/consumers";
import { getRefusalFromError } from "@/lib/domain/decision";
import { MIN_ERASABLE_LENGTH } from "@/lib/domain/history/erasure";
import { chooseBackupKey, generateBackupKey, saveBackupKeyCopy } from "@/lib/runtime/backups/backup-key";
import { eraseTextInBackups } from "@/lib/runtime/backups/erase-backups";
import { exportLedgerToPath } from "@/lib/runtime/backups/export";
import { createBackup } from "@/lib/runtime/backups/take-backup";
import { formatCount } from "@/lib/domain/text";
import { toAbsolutePath, resolveHomePaths } from "@/lib/runtime/home";
import { runSetupChecks } from "@/lib/runtime/backups/doctor";
import { readHomeSettings } from "@/lib/runtime/backups/read-only-ledger";
import { restoreLedger } from "@/lib/runtime/backups/restore";
import { verifyBackupOrExport, verifyLedger } from "@/lib/runtime/backups/verify";
import { type CliOptions, EXIT_CODES, print, formatTable, printToStderr } from "./output";
import { askOnTerminal } from "./prompt";

const now = () => new Date().toISOString();

export async function runBackup(options: CliOptions & { saveKey?: string }) {
  const home = resolveHomePaths(options.home);
  if (options.saveKey !== undefined) {
    const copy = toAbsolutePath(options.saveKey);
    saveBackupKeyCopy(home, await readHomeSettings(home), copy, await generateBackupKey());
    printToStderr(`Saved a copy of the key as ${copy}. Keep it somewhere other than this machine.`);
  }
  const taken = await createBackup(home, now);
  const { path, encryption, problems } = taken;
  print(options, taken, `Backed up${encryption === "on" ? ", encrypted," : ""} to ${path}`);
  if (encryption === "unconfirmed")
    printToStderr(
      "It is outside the home folder, and not encrypted. `docket backup --save-key FILE` changes that.",
    );
  if (problems[0]) {
    printToStderr(`The history that it holds is not whole. ${problems[0]} \`docket verify\` says more.`);
    process.exitCode = EXIT_CODES.failed;
  }
}

export async function runExport(
  file: string,
  options: CliOptions & Partial<Record<"redacted" | "markdown" | "csv" | "jsonl" | "replace", boolean>>,
) {
  const isSheet = options.csv ?? (!options.jsonl && /\.csv$/i.test(file));
  const as = options.markdown ? "markdown" : isSheet ? "csv" : "jsonl";
  const write = (replace: boolean) =>
    exportLedgerToPath(resolveHomePaths(options.home), toAbsolutePath(file), {
      as,
      redacted: options.redacted ?? false,
      replace,
    });
  const written = await write(options.replace ?? false).catch(async (error: unknown) => {
    const refusal = getRefusalFromError(error);
    if (refusal?.facts?.replaceable && (await askYesNo(`${refusal.detail} Replace it?`))) return write(true);
    throw error;
  });
  print(options, written, `Exported ${formatCount(written.records, "record")} to ${written.path}`);
}

/** Asks a yes-or-no question on the terminal. Returns false if there is no terminal. */
async function askYesNo(question: string): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return false;
  return /^y(es)?$/i.test((await askOnTerminal(`${question} [y/N] `)) ?? "");
}

export async function runRestore(file: string, options: CliOptions & { force?: boolean; key?: string }) {
  const restored = await restoreLedger(resolveHomePaths(options.home), toAbsolutePath(file), {
    force: options.force,
    keyFile: options.key && toAbsolutePath(options.key),
    now: now(),
  });
  const { kind, events, endedClaims, endedAccess, setAside, problems } = restored;
  const lines = [
    `Restored ${formatCount(events, "event")} of history, ${problems.length > 0 ? `with ${formatCount(problems.length, "problem")}` : "verified"}.`,
    setAside && `The ledger that was there is now in ${setAside}`,
    endedClaims > 0 && `Ended ${formatCount(endedClaims, "live claim")}.`,
    endedAccess > 0 &&
      "Access that you have ended since stays ended. Add a token, role or passkey where one is missing.",
    kind === "export" && "An export holds no credentials: give each agent a new token in Settings.",
    setAside === null &&
      "This home had no ledger, so check on the Access page that nobody you have shut out is back.",
    "Notes are as you left them: `docket check` lists those that name a card which is now gone.",
  ];
  print(options, restored, lines.filter(Boolean).join("\n"));
}

export async function runVerify(file: string | undefined, options: CliOptions & { key?: string }) {
  const home = resolveHomePaths(options.home);
  const { events, assertions, problems } = await (file === undefined
    ? verifyLedger(home)
    : verifyBackupOrExport(
        toAbsolutePath(file),
        chooseBackupKey(home, options.key && toAbsolutePath(options.key)),
      ));
  const checked = `${formatCount(events, "event")} and ${formatCount(assertions, "passkey signature")} checked`;
  const verdict =
    problems.length === 0 ? "all is as it was written" : formatCount(problems.length, "problem");
  print(
    options,
    { ok: problems.length === 0, events, assertions, problems },
    [...problems, `${checked}: ${verdict}.`].join("\n"),
  );
  if (problems.length > 0) process.exitCode = EXIT_CODES.failed;
}

export async function runDoctor(options: CliOptions & { port: number }) {
  const report = await runSetupChecks(resolveHomePaths(options.home), { port: options.port, now: now() });
  const rows = report.checks.flatMap(({ name, state, detail, fix }) => [
    [state, name, detail],
    ...(fix ? [["", "", fix]] : []),
  ]);
  print(options, report, formatTable(rows));
  if (!report.ok) process.exitCode = EXIT_CODES.failed;
}

export async function runEraseInBackups(options: CliOptions & { preview?: boolean }) {
  const text = await readAll(process.stdin);
  if (text.length < MIN_ERASABLE_LENGTH)
    throw new Error(`The text must be at least ${MIN_ERASABLE_LENGTH} characters.`);
  const found = await eraseTextInBackups(resolveHomePaths(options.home), {
    text,
    preview: options.preview ?? false,
    now: now(),
  });
  print(
    options,
    found,
    [`It was in ${formatCount(found.backups, "backup")}.`, ...found.remaining].join("\n"),
  );
}
