import { setMaxListeners } from "node:events";
import type { Instant } from "@/lib/domain/agenda/time";
import { SYSTEM } from "@/lib/domain/authority/actor";
import { fail, must } from "@/lib/domain/decision";
import type { Chunk } from "@/lib/intake/chunks";
import type { Trace } from "@/lib/ledger/context";
import { execute } from "@/lib/ledger/execute";
import { type Ledger, reading } from "@/lib/ledger/ledger";
import { write } from "@/lib/ledger/write";
import { watchForFaults } from "@/lib/ledger/faults";
import { replaceOwnerKey } from "@/lib/ledger/set-up";
import { readSettings } from "@/lib/ledger/settings/settings";
import { leastSensitiveOf } from "@/lib/ledger/vault/find";
import { followNotes, lookForNotes } from "@/lib/ledger/vault/follow-notes";
import { limitWrites } from "@/lib/ledger/write-limit";
import { writePrivate } from "./files";
import { createGuarding } from "./guard/guarding";
import type { Runtime } from "./handle";
import type { Home } from "./home";
import { createHost } from "./host";
import { createBackingUp } from "./keeping/backing-up";
import { ledgerFiles } from "./keeping/backup-state";
import { keepMarks } from "./keeping/marks-file";
import { createNudging } from "./nudges/nudging";
import { inOwnProcesses, inThisProcess } from "./offline";
import { openHome } from "./open-home";
import { createOutbox, discardStrays } from "./outbox";
import { watchForSleep } from "./sleep";
import { startSweeper } from "./sweeper";
import { waitingRoom } from "./waiting";
import { watchSources } from "./watch-sources";

export interface RuntimeOptions {
  home: Home;
  origin: () => string;
  clock?: () => Instant;
  report?: (error: unknown) => void;
  /** Gives backups, exports and guard jobs a process each. That needs the built command. */
  ownProcesses?: boolean;
}

export interface OwnedRuntime extends Runtime {
  ledger: Ledger;
  /** Finishes what is queued, and starts the backups, the guardrails and the nudges on their timers. */
  keepWatch(): void;
  backUpIfDue(): Promise<void>;
  /** Ends live streams and the sweeper. Requests under way can still finish. */
  stop(): void;
  close(): Promise<void>;
}

const TOUCHES_VAULT = /^(case|task)\.(created|edited)|^(note|batch|settings|change)\./;

export function createRuntime({
  home,
  origin,
  clock = () => new Date().toISOString(),
  report = console.error,
  ownProcesses = false,
}: RuntimeOptions): OwnedRuntime {
  const running = new AbortController();
  setMaxListeners(0, running.signal);
  const offline = ownProcesses ? inOwnProcesses(home, running.signal) : inThisProcess(home, clock);
  const host = createHost(
    home,
    origin,
    {
      onChange(paths) {
        afterwards(paths);
        // A task may have been waiting for its note.
        waiting.wake();
        publish({ events: [], pulse: leastSensitiveOf(reading(ledger, SYSTEM, clock()), paths) });
      },
      onStatus() {
        afterwards("new");
        waiting.wake();
        publish({ events: [], pulse: "normal" });
      },
      report,
    },
    {
      guard: (job) => guarding.run(job),
      backUp: () => backingUp.backUp(),
      backups: (settings) => backingUp.view(settings),
      doctor: () => offline.doctor(),
      export: (file, form) => offline.export(file, form),
      nudge: (how) => nudging.run(how),
      testAdapter: (name) => nudging.test(name),
    },
    watchForSleep(clock, running.signal),
  );
  const { db, id, unlock } = openHome(home, host, clock());
  const listeners = new Set<(trace: Trace) => void>();
  const publish = (trace: Trace) => {
    if (trace.events.length > 0 || trace.pulse) for (const listener of listeners) listener(trace);
  };
  const ledger: Ledger = {
    db,
    host,
    clock,
    publish,
    faults: watchForFaults(ledgerFiles(home), report),
    runOutbox: (entries) => runOutbox(entries),
    countWrite: limitWrites(),
    sleep: (ms, hungUp) => waiting.sleep(ms, hungUp),
  };
  const runOutbox = createOutbox(ledger, host, home);
  const waiting = waitingRoom(running.signal);
  listeners.add((trace) => waiting.hear(trace));
  const marks = keepMarks(home, db);
  // The change is made by now, so a fault here must not make it look refused.
  const quietly = (keep: () => void) => {
    try {
      keep();
    } catch (error) {
      report(error);
    }
  };
  listeners.add((trace) => quietly(() => marks.hear(trace)));

  /** Brings cards and vault into step, after either has changed. */
  const afterwards = (changed: Parameters<typeof lookForNotes>[1]) => {
    if (running.signal.aborted) return;
    const ctx = reading(ledger, SYSTEM, clock());
    ctx.jot(() => {
      const sightings = lookForNotes(ctx, changed);
      if (sightings.length > 0) write(ledger, (tx) => followNotes(tx, sightings));
    });
    void runOutbox();
  };
  listeners.add(({ events }) => {
    if (events.some((type) => TOUCHES_VAULT.test(type))) setImmediate(afterwards, "new");
  });

  const guarding = createGuarding(ledger, home, (job) => offline.guard(job), running.signal);
  const backingUp = createBackingUp(ledger, home, offline, running.signal);
  const nudging = createNudging(ledger, running.signal);

  const runtime: OwnedRuntime = {
    ledger,
    execute: (call) => execute(ledger, call),
    cookieName: `docket_${id}`,
    stopping: running.signal,
    subscribe(listener, until) {
      listeners.add(listener);
      until.addEventListener("abort", () => listeners.delete(listener));
    },
    boardIsOpen: nudging.boardIsOpen,
    backUpIfDue: backingUp.backUpIfDue,
    keepWatch() {
      void runOutbox();
      backingUp.start();
      for (const job of [guarding, nudging]) listeners.add(job.start());
    },
    stop: () => running.abort(),
    async close() {
      running.abort();
      // The host closes first and at once, so that nothing starts a write that the ledger could not record.
      const closing = host.close();
      if (db.$client.open && ledger.faults.checkWritable().ok) quietly(marks.settle);
      db.$client.close();
      unlock();
      await closing;
    },
  };

  try {
    // A new key at each start, so that a copied one does not last.
    const replaced = write(ledger, replaceOwnerKey);
    discardStrays(ledger);
    writePrivate(home.ownerKey, replaced.ok ? replaced.key : fail(replaced));
  } catch (error) {
    void runtime.close();
    return fail({ ok: false, refusal: ledger.faults.explain(error) });
  }
  startSweeper(ledger, running.signal);
  const file = async (chunk: Chunk) =>
    must(
      await execute(ledger, {
        name: "fileItems",
        credential: "system",
        readInput: () => JSON.parse(JSON.stringify(chunk)) as unknown,
      }),
    );
  const sources = watchSources({ home, settings: () => readSettings(db), file, report }, running.signal);
  listeners.add(({ events }) => {
    if (events.includes("settings.changed")) void sources.look();
  });
  return runtime;
}
