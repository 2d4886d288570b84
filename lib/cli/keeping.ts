import { exportLedger } from "@/lib/runtime/keeping/export";
import { takeBackup } from "@/lib/runtime/keeping/take-backup";
import { counted } from "@/lib/domain/text";
import { absolute, homeAt } from "@/lib/runtime/home";
import { doctor } from "@/lib/runtime/keeping/doctor";
import { restore } from "@/lib/runtime/keeping/restore";
import { verifyCopy, verifyLedger } from "@/lib/runtime/keeping/verify";
import { type CommonOptions, EXIT, print, table, warn } from "./output";

const now = () => new Date().toISOString();

export async function backup(options: CommonOptions): Promise<void> {
  const { path, problems } = await takeBackup(homeAt(options.home), now);
  print(options, { path, problems }, `Backed up to ${path}`);
  if (problems[0]) {
    warn(`The history that it holds is not whole. ${problems[0]} \`docket verify\` says more.`);
    process.exitCode = EXIT.failed;
  }
}

export async function exportTo(
  file: string,
  options: CommonOptions & Partial<Record<"redacted" | "markdown" | "csv" | "jsonl", boolean>>,
): Promise<void> {
  const isSheet = options.csv ?? (!options.jsonl && /\.csv$/i.test(file));
  const as = options.markdown ? "markdown" : isSheet ? "csv" : "jsonl";
  const written = await exportLedger(homeAt(options.home), absolute(file), {
    as,
    redacted: options.redacted ?? false,
  });
  print(options, written, `Exported ${counted(written.records, "record")} to ${written.path}`);
}

export async function restoreFrom(file: string, options: CommonOptions & { force?: boolean }): Promise<void> {
  const restored = await restore(homeAt(options.home), absolute(file), { force: options.force, now: now() });
  const { kind, events, endedClaims, setAside, problems } = restored;
  const lines = [
    `Restored ${counted(events, "event")} of history, ${problems.length > 0 ? `with ${counted(problems.length, "problem")}` : "verified"}.`,
    setAside && `The ledger that was there is now in ${setAside}`,
    endedClaims > 0 && `Ended ${counted(endedClaims, "live claim")}.`,
    kind === "export"
      ? "An export holds no credentials: give each agent a new token in Settings."
      : "Tokens and grants are as they were then: end again any that you have ended since.",
    "Notes are as you left them: `docket check` lists those that name a card which is now gone.",
  ];
  print(options, restored, lines.filter(Boolean).join("\n"));
}

export async function verify(file: string | undefined, options: CommonOptions): Promise<void> {
  const { events, assertions, problems } = await (file === undefined
    ? verifyLedger(homeAt(options.home))
    : verifyCopy(absolute(file)));
  const checked = `${counted(events, "event")} and ${counted(assertions, "passkey signature")} checked`;
  const verdict = problems.length === 0 ? "all is as it was written" : counted(problems.length, "problem");
  print(
    options,
    { ok: problems.length === 0, events, assertions, problems },
    [...problems, `${checked}: ${verdict}.`].join("\n"),
  );
  if (problems.length > 0) process.exitCode = EXIT.failed;
}

export async function checkSetUp(options: CommonOptions & { port: number }): Promise<void> {
  const report = await doctor(homeAt(options.home), { port: options.port, now: now() });
  const rows = report.checks.flatMap(({ name, state, detail, fix }) => [
    [state, name, detail],
    ...(fix ? [["", "", fix]] : []),
  ]);
  print(options, report, table(rows));
  if (!report.ok) process.exitCode = EXIT.failed;
}
