import { existsSync } from "node:fs";
import { openLedgerReadOnly } from "@/db/open";
import type { Db } from "@/db/queries";
import type { Instant } from "@/lib/domain/agenda/time";
import { throwRefusal, refuse } from "@/lib/domain/decision";
import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import { refreshBinding } from "@/lib/domain/guardrails/binding";
import { dedupeAndCapFindings, detectFindings, detectSourceProblems } from "@/lib/domain/guardrails/detect";
import {
  type DetectedFinding,
  GUARDRAIL_JOB_RULES,
  DOCKET_SOURCE,
  SOURCE_FINDING_RULES,
} from "@/lib/domain/guardrails/finding";
import { type GuardrailReport, type UnredactedFinding, redactFindings } from "@/lib/domain/guardrails/report";
import {
  type BoardSnapshot,
  type GuardrailJob,
  type GuardrailRunResult,
  summariseBoard,
} from "@/lib/domain/guardrails/source";
import { DEFAULT_SETTINGS, type Settings } from "@/lib/domain/settings";
import { maxOnScale, pick } from "@/lib/domain/values";
import { listSourcesWithBindings } from "@/lib/ledger/guardrails/binding";
import { getCardLocations, createFindingStateLookup } from "@/lib/ledger/guardrails/findings";
import { takeGuardrailSnapshot } from "@/lib/ledger/guardrails/snapshot";
import { readSettings } from "@/lib/ledger/settings/settings";
import { lastBackupAt } from "../backups/backup-state";
import { waitForFileLock, writePrivateFile } from "../files";
import { toAbsolutePath, type HomePaths, createHomeFolder } from "../home";
import { readShippedMigrations } from "../open-home";
import { readOutsideBoards, unavailableBoardSnapshot, toBoardSnapshot } from "./boards";
import { writeGuardrailReport } from "./reports";

const LOCK_WAIT_MS = 30_000;

interface GuardrailJobOptions {
  job: GuardrailJob;
  hermes?: string;
  clock?: () => Instant;
  waitMs?: number;
}

/**
 * Runs a guardrail job and writes its report. It only reads the ledger, and leaves its results in a file for the
 * server, which is the ledger's only writer.
 */
export async function runGuardrailJob(
  home: HomePaths,
  { job, hermes, clock = () => new Date().toISOString(), waitMs = LOCK_WAIT_MS }: GuardrailJobOptions,
): Promise<GuardrailReport & { file: string }> {
  const hasLedger = [home.ledger, home.id].some(existsSync);
  if (!hasLedger && hermes === undefined && !existsSync(home.snapshots))
    throwRefusal(
      refuse(
        "not_found",
        `There is no ledger in ${home.folder}, and no board to read.`,
        "Check --home, or name a board with --hermes.",
      ),
    );
  createHomeFolder(home);
  const unlock = await waitForFileLock(home.guardLock, "Another guard job is running on this home.", waitMs);
  let db: Db | undefined;
  try {
    const now = clock();
    const own = hasLedger ? openLedgerAsSource(home, now) : undefined;
    db = own?.db;
    const settings = own?.settings ?? DEFAULT_SETTINGS;
    const options = {
      settings,
      hermes: hermes && toAbsolutePath(hermes),
      whole: job === "ingest",
      bound: own?.bound ?? [],
    };
    // If the ledger is unreadable, so are the settings that list the outside boards.
    const outside = own?.board.problem && !hermes ? [] : await readOutsideBoards(home, options, now);
    const runsRules = job !== "ingest";
    const boards = [...(own && (runsRules || own.board.problem) ? [own.board] : []), ...outside];

    // Read the ledger in one transaction for a consistent view, after the slow reads of outside boards.
    db?.$client.exec("begin");
    const ledger =
      db && runsRules
        ? takeGuardrailSnapshot({ db, settings, now: clock() }, lastBackupAt(home, settings, clock()))
        : undefined;
    for (const bound of ledger?.bound ?? []) bound.binding = refreshBinding(bound.binding, outside);
    const { kept, leftOff } = dedupeAndCapFindings(
      runsRules ? detectFindings({ ledger, boards }, settings, clock()) : detectSourceProblems(boards),
    );

    const summaries = boards.map(summariseBoard);
    if (db) {
      const bound = Object.fromEntries(ledger?.bound.map(({ card, binding }) => [card.id, binding]) ?? []);
      const run: GuardrailRunResult = {
        at: now,
        rules: runsRules ? GUARDRAIL_JOB_RULES : SOURCE_FINDING_RULES,
        detections: kept,
        boards: summaries,
        bound,
      };
      writePrivateFile(home.guardRun, JSON.stringify(run));
    }
    const report: GuardrailReport = {
      job,
      at: now,
      sources: summaries.map(({ running: _running, location: _location, ...source }) => source),
      ...redactFindings(withStateAndSensitivity(db, kept)),
      leftOff,
      ...(job === "audit" && {
        participants: ledger?.conduct.map((one) => pick(one, ["name", "contract", "granted"])) ?? [],
      }),
    };
    return { ...report, file: writeGuardrailReport(home, report) };
  } finally {
    db?.$client.close();
    unlock();
  }
}

/**
 * Opens the ledger read-only for a guardrail job. An unreadable ledger is reported as an unavailable source, not
 * thrown.
 */
function openLedgerAsSource(
  home: HomePaths,
  now: Instant,
): { board: BoardSnapshot; db?: Db; settings?: Settings; bound?: string[] } {
  let db: Db | undefined;
  try {
    db = openLedgerReadOnly(home.ledger, readShippedMigrations());
    if (!db) throw new Error("it is missing, or of another version of Docket");
    const board = toBoardSnapshot(DOCKET_SOURCE, home.ledger, { records: [], skipped: [] }, now);
    return { board, db, settings: readSettings(db), bound: listSourcesWithBindings(db) };
  } catch (error) {
    db?.$client.close();
    const problem = {
      detail: `The ledger cannot be read: ${(error as Error).message}.`,
      hint: "Run `docket doctor`.",
    };
    return { board: unavailableBoardSnapshot(DOCKET_SOURCE, home.ledger, problem, now) };
  }
}

function withStateAndSensitivity(db: Db | undefined, detections: DetectedFinding[]): UnredactedFinding[] {
  return detections.map((detection) => {
    if (!db) return { ...detection, state: "detected", sensitivity: "normal" };
    const levels = getCardLocations(db, detection.cardIds).map(({ sensitivity }) => sensitivity);
    return {
      ...detection,
      state: createFindingStateLookup(db)(detection),
      sensitivity: maxOnScale(SENSITIVITIES, "normal", ...levels),
    };
  });
}
