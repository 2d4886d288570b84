import { setMaxListeners } from "node:events";
import type { Instant } from "@/lib/domain/agenda/time";
import { SYSTEM_ACTOR } from "@/lib/domain/auth/actor";
import { throwRefusal, unwrapOrThrow } from "@/lib/domain/decision";
import type { IntakeItemChunk } from "@/lib/intake/chunks";
import type { WriteTrace } from "@/lib/ledger/context";
import { execute } from "@/lib/ledger/execute";
import { type Ledger, createReadContext } from "@/lib/ledger/ledger";
import { writeAsSystem, runWriteTransaction } from "@/lib/ledger/write";
import { createFaultMonitor } from "@/lib/ledger/faults";
import { ACCESS_ENDING_EVENTS } from "@/lib/ledger/backups/ended-access";
import { replaceOwnerKey } from "@/lib/ledger/set-up";
import { readSettings } from "@/lib/ledger/settings/settings";
import { upgradeStoredData } from "@/lib/ledger/upgrade";
import { lowestSensitivityOfPaths } from "@/lib/ledger/vault/find";
import { applyLinkedNoteChanges, detectLinkedNoteChanges } from "@/lib/ledger/vault/follow-notes";
import { createWriteRateLimiter } from "@/lib/ledger/write-limit";
import { writePrivateFile } from "./files";
import { createGuardrailScheduler } from "./guardrails/scheduler";
import type { Runtime } from "./handle";
import type { HomePaths } from "./home";
import { createLedgerHost } from "./host";
import { createBackupScheduler } from "./backups/scheduler";
import { getLedgerFiles } from "./backups/backup-state";
import { saveEndedAccessFile } from "./backups/ended-access-file";
import { trackHighWaterMarks } from "./backups/high-water-marks-file";
import { createNudgeScheduler } from "./nudges/scheduler";
import { createChildProcessJobs, createInProcessJobs } from "./offline";
import { lockHomeAndOpenLedger } from "./open-home";
import { createNoteOutboxRunner, deleteUnusedStagedText } from "./outbox";
import { watchForSystemSleep } from "./sleep";
import { startMaintenanceTimers } from "./timers";
import { createLongPollWaiter } from "./long-poll";
import { createAccessWatcher } from "./watch-access";
import { watchIntakeSources } from "./watch-sources";

export interface RuntimeOptions {
  home: HomePaths;
  origin: () => string;
  clock?: () => Instant;
  report?: (error: unknown) => void;
  /** Runs backups, exports and guardrail jobs in child processes. This needs the built `docket` command. */
  ownProcesses?: boolean;
}

export interface ManagedRuntime extends Runtime {
  ledger: Ledger;
  /** Runs the outbox, and starts the timers for backups, guardrails and nudges. */
  startBackgroundJobs(): void;
  backUpIfDue(): Promise<void>;
  /** Ends live streams and timers. Requests in progress can still finish. */
  stop(): void;
  close(): Promise<void>;
}

const VAULT_RELATED_EVENTS = /^(case|task)\.(created|edited)|^(note|batch|settings|change)\./;

export function createRuntime({
  home,
  origin,
  clock = () => new Date().toISOString(),
  report = console.error,
  ownProcesses = false,
}: RuntimeOptions): ManagedRuntime {
  const running = new AbortController();
  setMaxListeners(0, running.signal);
  const offline = ownProcesses
    ? createChildProcessJobs(home, running.signal)
    : createInProcessJobs(home, clock);
  const host = createLedgerHost(
    home,
    origin,
    {
      onChange(paths) {
        afterwards(paths);
        // A task may have become claimable now that its linked note exists, so wake the long-polling calls.
        waiting.wake();
        publish({
          events: [],
          transientChange: lowestSensitivityOfPaths(createReadContext(ledger, SYSTEM_ACTOR, clock()), paths),
        });
      },
      onStatus() {
        afterwards("new");
        waiting.wake();
        publish({ events: [], transientChange: "normal" });
      },
      report,
    },
    {
      runGuardrails: (job) => guarding.run(job),
      backUp: () => backingUp.backUp(),
      backups: (settings) => backingUp.view(settings),
      doctor: () => offline.doctor(),
      export: (file, how) => offline.export(file, how),
      eraseInBackups: (text, how) => offline.eraseInBackups(text, how),
      nudge: (how) => nudging.run(how),
      testAdapter: (name) => nudging.test(name),
    },
    watchForSystemSleep(clock, running.signal),
  );
  const { db, id, unlock } = lockHomeAndOpenLedger(home, host, clock());
  const listeners = new Set<(trace: WriteTrace) => void>();
  const publish = (trace: WriteTrace) => {
    if (trace.events.length > 0 || trace.transientChange) for (const listener of listeners) listener(trace);
  };
  const ledger: Ledger = {
    db,
    host,
    clock,
    publish,
    faults: createFaultMonitor(getLedgerFiles(home), report),
    runOutbox: (entries) => runOutbox(entries),
    checkWriteRate: createWriteRateLimiter(),
    sleep: (ms, hungUp) => waiting.sleep(ms, hungUp),
  };
  const runOutbox = createNoteOutboxRunner(ledger, host, home);
  const waiting = createLongPollWaiter(running.signal);
  listeners.add((trace) => waiting.onCommit(trace));
  const marks = trackHighWaterMarks(home, db);
  // These steps run after the commit, so an error is only logged. It must not make the change look refused.
  const quietly = (keep: () => void) => {
    try {
      keep();
    } catch (error) {
      report(error);
    }
  };
  listeners.add((trace) => quietly(() => marks.onCommit(trace)));
  quietly(() => saveEndedAccessFile(home, db));
  listeners.add(({ events }) => {
    if (ACCESS_ENDING_EVENTS.some((type) => events.includes(type)))
      quietly(() => saveEndedAccessFile(home, db));
  });

  /**
   * Updates the cards' links to notes that changed or moved, and runs the outbox. Called after cards or the vault
   * change.
   */
  const afterwards = (changed: Parameters<typeof detectLinkedNoteChanges>[1]) => {
    if (running.signal.aborted) return;
    const ctx = createReadContext(ledger, SYSTEM_ACTOR, clock());
    ctx.tryWrite(() => {
      const sightings = detectLinkedNoteChanges(ctx, changed);
      if (sightings.length > 0) runWriteTransaction(ledger, (tx) => applyLinkedNoteChanges(tx, sightings));
    });
    void runOutbox();
  };
  listeners.add(({ events }) => {
    if (events.some((type) => VAULT_RELATED_EVENTS.test(type))) setImmediate(afterwards, "new");
  });

  const guarding = createGuardrailScheduler(
    ledger,
    home,
    (job) => offline.runGuardrails(job),
    running.signal,
  );
  const backingUp = createBackupScheduler(ledger, home, offline, running.signal);
  const nudging = createNudgeScheduler(ledger, running.signal);

  const runtime: ManagedRuntime = {
    ledger,
    execute: (call) => execute(ledger, call),
    cookieName: `docket_${id}`,
    stopping: running.signal,
    subscribe(listener, until) {
      listeners.add(listener);
      until.addEventListener("abort", () => listeners.delete(listener));
    },
    watchAccess: createAccessWatcher(ledger, (listener, until) => runtime.subscribe(listener, until)),
    trackOpenPage: nudging.boardIsOpen,
    backUpIfDue: backingUp.backUpIfDue,
    startBackgroundJobs() {
      void runOutbox();
      backingUp.start();
      for (const job of [guarding, nudging]) listeners.add(job.start());
    },
    stop: () => running.abort(),
    async close() {
      running.abort();
      // Close the host first, before any `await`, so that no note write starts that the ledger could not record.
      const closing = host.close();
      if (db.$client.open && ledger.faults.checkWritable().ok) quietly(marks.releaseUnusedIds);
      db.$client.close();
      unlock();
      await closing;
    },
  };

  try {
    writeAsSystem(ledger, upgradeStoredData);
    // Replace the owner's key at each start, so that a stolen copy soon stops working.
    const replaced = runWriteTransaction(ledger, replaceOwnerKey);
    deleteUnusedStagedText(ledger);
    // This hides the notes that are waiting to be raised, before the first request can read them.
    void runOutbox();
    writePrivateFile(home.ownerKey, replaced.ok ? replaced.key : throwRefusal(replaced));
  } catch (error) {
    void runtime.close();
    return throwRefusal({ ok: false, refusal: ledger.faults.reportError(error) });
  }
  startMaintenanceTimers(ledger, running.signal);
  const file = async (chunk: IntakeItemChunk) =>
    unwrapOrThrow(
      await execute(ledger, {
        name: "fileItems",
        credential: "system",
        readInput: () => JSON.parse(JSON.stringify(chunk)) as unknown,
      }),
    );
  const sources = watchIntakeSources(
    { home, settings: () => readSettings(db), file, report },
    running.signal,
  );
  listeners.add(({ events }) => {
    if (events.includes("settings.changed")) void sources.look();
  });
  return runtime;
}
