import { existsSync, renameSync, rmSync } from "node:fs";
import { laterTime, secondsBetween } from "@/lib/domain/agenda/time";
import type { GuardrailJob, GuardrailRunResult } from "@/lib/domain/guardrails/source";
import { GUARDRAIL_SETTING_KEYS } from "@/lib/domain/guardrails/work-detectors";
import type { Settings } from "@/lib/domain/settings";
import { pick, isDeepEqual } from "@/lib/domain/values";
import type { WriteTrace } from "@/lib/ledger/context";
import type { Ledger } from "@/lib/ledger/ledger";
import { writeAsSystem } from "@/lib/ledger/write";
import { lastGuardrailRunAt, storeGuardrailRun } from "@/lib/ledger/guardrails/store-run";
import { readSettings } from "@/lib/ledger/settings/settings";
import { readJsonFileIfValid } from "../files";
import type { HomePaths } from "../home";
import { createIntervalScheduler, runInBackground } from "../timers";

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

  function take(): void {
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
    if (!until.aborted) take();
  }

  function runIfDue(isStirred: boolean) {
    const { guardSeconds } = readSettings(ledger.db);
    const last = laterTime(startedAt, lastGuardrailRunAt(ledger.db) ?? "");
    return (
      guardSeconds !== null &&
      (isStirred || last === "" || Math.abs(secondsBetween(last, ledger.clock())) >= guardSeconds - 1) &&
      run("guardrails")
    );
  }

  return {
    run,
    /** Starts the timers, and returns a listener to call after each commit. */
    start() {
      const every = createIntervalScheduler(ledger, until);
      every(RESULT_POLL_MS, take);
      every(DUE_CHECK_MS, () => runIfDue(false));
      let watched = pickGuardrailSettings(readSettings(ledger.db));
      let timer: NodeJS.Timeout | undefined;
      return ({ events }: WriteTrace) => {
        if (!events.some((type) => RERUN_EVENTS.test(type))) return;
        const before = watched;
        watched = pickGuardrailSettings(readSettings(ledger.db));
        if (events.includes("settings.changed") && isDeepEqual(before, watched)) return;
        clearTimeout(timer);
        timer = setTimeout(runInBackground, RERUN_DELAY_MS, ledger, until, () => runIfDue(true)).unref();
      };
    },
  };
}

function pickGuardrailSettings(settings: Settings) {
  return pick(settings, [...GUARDRAIL_SETTING_KEYS, "hermes"]);
}
