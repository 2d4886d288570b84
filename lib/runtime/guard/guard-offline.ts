import { existsSync, mkdirSync } from "node:fs";
import { openToRead } from "@/db/open";
import type { Db } from "@/db/rows";
import type { Instant } from "@/lib/domain/agenda/time";
import { SENSITIVITIES } from "@/lib/domain/authority/sensitivity";
import { fail, refuse } from "@/lib/domain/decision";
import { lookedUp } from "@/lib/domain/guardrails/binding";
import { bounded, detect, detectInSources } from "@/lib/domain/guardrails/detect";
import { type Detection, GUARDED_RULES, OWN_SOURCE, SOURCE_RULES } from "@/lib/domain/guardrails/finding";
import { type GuardReport, type Judged, redactFindings } from "@/lib/domain/guardrails/report";
import { type Board, type GuardJob, type GuardRun, summarise } from "@/lib/domain/guardrails/source";
import { DEFAULT_SETTINGS, type Settings } from "@/lib/domain/settings";
import { greatest, pick } from "@/lib/domain/values";
import { boundSources } from "@/lib/ledger/guardrails/binding";
import { placesOf, statesIn } from "@/lib/ledger/guardrails/findings";
import { snapshotOfLedger } from "@/lib/ledger/guardrails/snapshot";
import { readSettings } from "@/lib/ledger/settings/settings";
import { waitForLock, writePrivate } from "../files";
import { absolute, type Home } from "../home";
import { lastBackupAt } from "../keeping/backup-state";
import { shippedMigrations } from "../open-home";
import { readBoards, unavailable } from "./boards";
import { writeReport } from "./reports";

const LOCK_WAIT_MS = 30_000;

interface Asked {
  job: GuardJob;
  hermes?: string | undefined;
  clock?: () => Instant;
  waitMs?: number;
}

/** Only reads the ledger. What it finds is left in a file for the server, which alone writes there. */
export async function guardOffline(
  home: Home,
  { job, hermes, clock = () => new Date().toISOString(), waitMs = LOCK_WAIT_MS }: Asked,
): Promise<GuardReport & { file: string }> {
  const hasLedger = [home.ledger, home.id].some(existsSync);
  if (!hasLedger && hermes === undefined && !existsSync(home.snapshots))
    fail(
      refuse(
        "not_found",
        `There is no ledger in ${home.folder}, and no board to read.`,
        "Check --home, or name a board with --hermes.",
      ),
    );
  mkdirSync(home.folder, { recursive: true, mode: 0o700 });
  const unlock = await waitForLock(home.guardLock, "Another guard job is running on this home.", waitMs);
  let db: Db | undefined;
  try {
    const now = clock();
    const own = hasLedger ? readOwn(home, now) : undefined;
    db = own?.db;
    const settings = own?.settings ?? DEFAULT_SETTINGS;
    // Without its settings, nobody knows which boards there are.
    const outside =
      own?.board.problem && !hermes
        ? []
        : await readBoards(
            home,
            {
              settings,
              hermes: hermes && absolute(hermes),
              whole: job === "ingest",
              bound: own?.bound ?? [],
            },
            now,
          );
    const judges = job !== "ingest";
    const boards = [...(own && (judges || own.board.problem) ? [own.board] : []), ...outside];

    // One moment of the ledger, taken after the slow reads.
    db?.$client.exec("begin");
    const ledger =
      db && judges
        ? snapshotOfLedger({ db, settings, now: clock() }, lastBackupAt(home, settings))
        : undefined;
    for (const bound of ledger?.bound ?? []) bound.binding = lookedUp(bound.binding, outside);
    const { kept, leftOff } = bounded(
      judges ? detect({ ledger, boards }, settings, clock()) : detectInSources(boards),
    );

    const summaries = boards.map(summarise);
    if (db) {
      const bound = Object.fromEntries(ledger?.bound.map(({ card, binding }) => [card.id, binding]) ?? []);
      const run: GuardRun = {
        at: now,
        rules: judges ? GUARDED_RULES : SOURCE_RULES,
        detections: kept,
        boards: summaries,
        bound,
      };
      writePrivate(home.guardRun, JSON.stringify(run));
    }
    const report: GuardReport = {
      job,
      at: now,
      sources: summaries.map(({ running: _running, location: _location, ...source }) => source),
      ...redactFindings(judged(db, kept)),
      leftOff,
      ...(job === "audit" && {
        participants: ledger?.conduct.map((one) => pick(one, ["name", "contract", "granted"])) ?? [],
      }),
    };
    return { ...report, file: writeReport(home, report) };
  } finally {
    db?.$client.close();
    unlock();
  }
}

/** A ledger that cannot be read is one more source that is unavailable. */
function readOwn(home: Home, now: Instant): { board: Board; db?: Db; settings?: Settings; bound?: string[] } {
  let db: Db | undefined;
  try {
    db = openToRead(home.ledger, shippedMigrations());
    if (!db) throw new Error("it is missing, or of another version of Docket");
    const board = {
      source: OWN_SOURCE,
      location: home.ledger,
      checkedAt: now,
      takenAt: now,
      problem: null,
      work: [],
      skipped: [],
    };
    return { board, db, settings: readSettings(db), bound: boundSources(db) };
  } catch (error) {
    db?.$client.close();
    const detail = `The ledger cannot be read: ${(error as Error).message}.`;
    return { board: unavailable(OWN_SOURCE, home.ledger, { detail, hint: "Run `docket doctor`." }, [], now) };
  }
}

function judged(db: Db | undefined, detections: Detection[]): Judged[] {
  return detections.map((detection) => ({
    ...detection,
    state: db ? statesIn(db)(detection) : "detected",
    sensitivity: greatest(
      SENSITIVITIES,
      "normal",
      ...(db ? placesOf(db, detection.cardIds) : []).map(({ sensitivity }) => sensitivity),
    ),
  }));
}
