import { once } from "node:events";
import { existsSync } from "node:fs";
import { MessageChannel, Worker } from "node:worker_threads";
import { createSerialQueue } from "@/lib/domain/serial-queue";
import { type IndexerMessage, type IndexerJob, serveIndexerJobs, type IndexerOptions } from "./indexer";
import type { VaultIndexProgress } from "./update";

const BUNDLED_WORKER_URL = new URL("thread.js", import.meta.url);

export function startVaultIndexer(setup: IndexerOptions, onProgress: (progress: VaultIndexProgress) => void) {
  const { port, ended } = connectToIndexer(setup);
  let onAnswer: ((message: Exclude<IndexerMessage, { progress: VaultIndexProgress }>) => void) | undefined;
  const inTurn = createSerialQueue();
  let stopReason: string | undefined;
  const finished = ended.catch(String).then((why) => {
    stopReason = typeof why === "string" ? why : "The indexer has stopped.";
    onAnswer?.({ failed: stopReason, damaged: false });
  });
  port.on("message", (message: IndexerMessage) =>
    "progress" in message ? onProgress(message.progress) : onAnswer?.(message),
  );

  const send = <T>(job: IndexerJob) =>
    new Promise<T>((resolve, reject) => {
      if (stopReason) throw new Error(stopReason);
      onAnswer = (message) =>
        "done" in message
          ? resolve(message.done as T)
          : reject(Object.assign(new Error(message.failed), message));
      port.postMessage(job);
    });

  return {
    run: <T>(job: IndexerJob) => inTurn(() => send<T>(job)),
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
