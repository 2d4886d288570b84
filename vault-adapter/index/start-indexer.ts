import { once } from "node:events";
import { existsSync } from "node:fs";
import { MessageChannel, Worker } from "node:worker_threads";
import { type IndexerMessage, type IndexerJob, serveIndexerJobs, type IndexerOptions } from "./indexer";
import type { VaultIndexProgress } from "./update";

export interface VaultIndexer {
  /** Runs a job once the earlier jobs have finished, and resolves with its result. */
  run<T>(job: IndexerJob): Promise<T>;
  stop(): Promise<void>;
}

const BUNDLED_WORKER_URL = new URL("thread.js", import.meta.url);

export function startVaultIndexer(
  setup: IndexerOptions,
  onProgress: (progress: VaultIndexProgress) => void,
): VaultIndexer {
  const { port, ended } = connectToIndexer(setup);
  let settle: ((report: Exclude<IndexerMessage, { progress: VaultIndexProgress }>) => void) | undefined;
  let queue: Promise<unknown> = Promise.resolve();
  let over: string | undefined;
  const finished = ended.catch(String).then((why) => {
    over = typeof why === "string" ? why : "The indexer has stopped.";
    settle?.({ failed: over, damaged: false });
  });
  port.on("message", (report: IndexerMessage) =>
    "progress" in report ? onProgress(report.progress) : settle?.(report),
  );

  const send = <T>(job: IndexerJob) =>
    new Promise<T>((resolve, reject) => {
      if (over) throw new Error(over);
      settle = (report) =>
        "done" in report
          ? resolve(report.done as T)
          : reject(Object.assign(new Error(report.failed), report));
      port.postMessage(job);
    });

  return {
    run<T>(job: IndexerJob) {
      const result = queue.then(() => send<T>(job));
      queue = result.catch(() => undefined);
      return result;
    },
    stop() {
      port.postMessage(null);
      return finished;
    },
  };
}

/**
 * Starts the indexer in a worker thread. A worker cannot load TypeScript, so when Docket runs from source the indexer
 * runs in the current thread instead.
 */
function connectToIndexer(setup: IndexerOptions) {
  if (existsSync(BUNDLED_WORKER_URL)) {
    // A limited heap makes garbage collection run sooner, which keeps memory low while a large vault is first indexed.
    const worker = new Worker(BUNDLED_WORKER_URL, {
      workerData: setup,
      resourceLimits: { maxYoungGenerationSizeMb: 32, maxOldGenerationSizeMb: 1024 },
    });
    return { port: worker, ended: once(worker, "exit") };
  }
  const { port1, port2 } = new MessageChannel();
  serveIndexerJobs(port2, setup);
  return { port: port1, ended: once(port1, "close") };
}
