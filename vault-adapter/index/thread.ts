import { parentPort, workerData } from "node:worker_threads";
import { serveIndexerJobs, type IndexerOptions } from "./indexer";

if (parentPort) serveIndexerJobs(parentPort, workerData as IndexerOptions);
