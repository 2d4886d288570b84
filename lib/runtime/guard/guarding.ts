import { existsSync, renameSync, rmSync } from "node:fs";
import { latest, secondsBetween } from "@/lib/domain/agenda/time";
import type { GuardJob, GuardRun } from "@/lib/domain/guardrails/source";
import { THRESHOLDS } from "@/lib/domain/guardrails/work-detectors";
import type { Settings } from "@/lib/domain/settings";
import { pick, same } from "@/lib/domain/values";
import type { Trace } from "@/lib/ledger/context";
import type { Ledger } from "@/lib/ledger/ledger";
import { asDocket } from "@/lib/ledger/write";
import { lastGuardedAt, takeRun } from "@/lib/ledger/guardrails/take-run";
import { readSettings } from "@/lib/ledger/settings/settings";
import { readJson } from "../files";
import type { Home } from "../home";
import { everyOn, inBackground } from "../sweeper";

const TAKE_MS = 1000;
const DUE_MS = 60_000;
const SOON_MS = 2000;
const STIRS = /^(settings\.changed|card\.(un)?bound|contract\.set)$/;

/** The server's side of the guard jobs: it starts them, and takes in what any of them found. */
export function createGuarding(
  ledger: Ledger,
  home: Home,
  guard: (job: GuardJob) => Promise<unknown>,
  until: AbortSignal,
) {
  let startedAt = "";

  function take(): void {
    if (!existsSync(home.guardRun)) return;
    // Under another name, so that a newer run is not removed unread.
    const taken = `${home.guardRun}.taken`;
    renameSync(home.guardRun, taken);
    try {
      const run = readJson<GuardRun>(taken);
      if (run) asDocket(ledger, (tx) => takeRun(tx, run));
    } finally {
      rmSync(taken, { force: true });
    }
  }

  async function run(job: GuardJob): Promise<void> {
    startedAt = ledger.clock();
    await guard(job);
    if (!until.aborted) take();
  }

  function runIfDue(isStirred: boolean) {
    const { guardSeconds } = readSettings(ledger.db);
    const last = latest(startedAt, lastGuardedAt(ledger.db) ?? "");
    return (
      guardSeconds !== null &&
      (isStirred || last === "" || Math.abs(secondsBetween(last, ledger.clock())) >= guardSeconds - 1) &&
      run("guardrails")
    );
  }

  return {
    run,
    /** Gives the listener for commits. */
    start() {
      const every = everyOn(ledger, until);
      every(TAKE_MS, take);
      every(DUE_MS, () => runIfDue(false));
      let watched = thresholdsOf(readSettings(ledger.db));
      let timer: NodeJS.Timeout | undefined;
      return ({ events }: Trace) => {
        if (!events.some((type) => STIRS.test(type))) return;
        const before = watched;
        watched = thresholdsOf(readSettings(ledger.db));
        if (events.includes("settings.changed") && same(before, watched)) return;
        clearTimeout(timer);
        timer = setTimeout(inBackground, SOON_MS, ledger, until, () => runIfDue(true)).unref();
      };
    },
  };
}

function thresholdsOf(settings: Settings) {
  return pick(settings, [...THRESHOLDS, "hermes"]);
}
