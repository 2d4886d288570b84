import { existsSync, renameSync, rmSync } from "node:fs";
import type { GuardrailJob, GuardrailRunResult } from "@/lib/domain/guardrails/source";
import { GUARDRAIL_SETTING_KEYS } from "@/lib/domain/guardrails/work-detectors";
import { pick, isDeepEqual } from "@/lib/domain/values";
import type { WriteTrace } from "@/lib/ledger/context";
import { lastGuardrailRunAt, storeGuardrailRun } from "@/lib/ledger/guardrails/store-run";
import type { Ledger } from "@/lib/ledger/ledger";
import { readSettings } from "@/lib/ledger/settings/settings";
import { writeAsSystem } from "@/lib/ledger/write";
import { readJsonFileIfValid } from "../files";
import type { HomePaths } from "../home";
import { runInBackground, isWithinSeconds, repeatInBackground } from "../timers";

const RESULT_POLL_MS = 1000;
const DUE_CHECK_MS = 60_000;
const RERUN_DELAY_MS = 2000;
const RERUN_EVENTS = /^(settings\.changed|card\.(un)?bound|contract\.set)$/;

/**
 * Starts guardrail jobs when they are due, and stores the results of any job, including one run from the command line.
 */
export function createGuardrailScheduler(
  ledger: Ledger,
  home: HomePaths,
  guard: (job: GuardrailJob) => Promise<unknown>,
  until: AbortSignal,
) {
  let startedAt = "";

  function storeResults(): void {
    if (!existsSync(home.guardRun)) return;
    // Rename the file before reading it, so that the results of a newer run are not deleted unread.
    const taken = `${home.guardRun}.taken`;
    renameSync(home.guardRun, taken);
    try {
      const run = readJsonFileIfValid<GuardrailRunResult>(taken);
      if (run) writeAsSystem(ledger, (tx) => storeGuardrailRun(tx, run));
    } finally {
      rmSync(taken, { force: true });
    }
  }

  async function run(job: GuardrailJob): Promise<void> {
    startedAt = ledger.clock();
    await guard(job);
    if (!until.aborted) storeResults();
  }

  async function runIfDue(hasChanged: boolean): Promise<void> {
    const { guardSeconds } = readSettings(ledger.db);
    if (guardSeconds === null) return;
    const now = ledger.clock();
    const hasRun = [startedAt, lastGuardrailRunAt(ledger.db)].some((at) =>
      isWithinSeconds(at, now, guardSeconds - 1),
    );
    if (hasChanged || !hasRun) await run("guardrails");
  }

  return {
    run,
    /** Starts the timers, and returns a listener to call after each commit. */
    start() {
      repeatInBackground(ledger, until, RESULT_POLL_MS, storeResults);
      repeatInBackground(ledger, until, DUE_CHECK_MS, () => runIfDue(false));
      const readWatched = () => pick(readSettings(ledger.db), [...GUARDRAIL_SETTING_KEYS, "hermes"]);
      let watched = readWatched();
      let timer: NodeJS.Timeout | undefined;
      return ({ events }: WriteTrace) => {
        if (!events.some((type) => RERUN_EVENTS.test(type))) return;
        const before = watched;
        watched = readWatched();
        if (events.includes("settings.changed") && isDeepEqual(before, watched)) return;
        clearTimeout(timer);
        timer = setTimeout(runInBackground, RERUN_DELAY_MS, ledger, until, () => runIfDue(true)).unref();
      };
    },
  };
}
