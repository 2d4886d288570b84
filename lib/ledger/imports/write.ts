import path from "node:path";
import { and, eq, isNull, lt } from "drizzle-orm";
import { type Db, createTableAccessor } from "@/db/queries";
import { batches, imports } from "@/db/schema";
import { sha256Hex } from "@/lib/auth/secrets";
import type { ImportProgress } from "@/lib/contracts/views/imports";
import { throwNotFound } from "@/lib/domain/decision";
import { IMPORT_KIND_LABELS, type ImportKind } from "@/lib/domain/imports/record";
import type { BatchStep } from "@/lib/domain/intake/message";
import { formatCount } from "@/lib/domain/text";
import { formatTaskRef } from "@/lib/domain/work/card";
import type { Task } from "@/lib/domain/work/task";
import type { WriteContext } from "../context";
import { fail } from "../fail";
import { runInBatch } from "../intake/batch";
import { batchRows } from "../tables";
import { addTask } from "../tasks/create-task";
import { sanitiseLine } from "./sanitise";
import { saveTaskImportKeys, findTaskByImportKey } from "./already-imported";
import type { ImportPlan, PlannedImportTask } from "./plan";

/** How many imported tasks are written in one transaction. No other request is served during that transaction. */
export const IMPORT_CHUNK_SIZE = 250;
/** How many of the imported tasks the Activity page lists by name. */
const MAX_LISTED_TASKS = 10;

interface ImportJob extends Pick<ImportPlan, "cards" | "domain"> {
  from: string;
  /** How many tasks an earlier, interrupted run had already imported into this batch. */
  before: number;
}

const importRows = createTableAccessor(imports);

/**
 * The imports in progress, kept only in memory. After a restart the source is read again, and the dedupe keys show
 * which records remain.
 */
const importJobs = new WeakMap<Db, Map<string, ImportJob>>();

/** Returns the batch's id. An unfinished import of the same source is resumed in its own batch. */
export function startOrResumeImport(tx: WriteContext, kind: ImportKind, plan: ImportPlan): string {
  const { cards, domain, report } = plan;
  const place = sha256Hex(`${kind} ${plan.place}`);
  const unfinished = tx.db
    .select({ id: imports.id, done: imports.done })
    .from(imports)
    .innerJoin(batches, eq(batches.id, imports.id))
    .where(and(eq(imports.place, place), lt(imports.done, imports.total), isNull(batches.undoneAt)))
    .get();
  const id =
    unfinished?.id ??
    runInBatch(tx, { kind: "import", title: "" }, ({ steps, correlationId }) => {
      const left = report.skipped.length;
      const reason =
        left > 0 ? `${formatCount(left, "record")} left out. A preview lists each, with why.` : null;
      steps.push({ did: sanitiseLine(`Read ${plan.place}`), reason });
      return correlationId;
    });
  const before = unfinished?.done ?? 0;
  if (unfinished) importRows.update(tx.db, id, { total: before + cards.length });
  else importRows.insert(tx.db, { id, place, done: 0, total: cards.length });

  const from = kind === "csv" ? sanitiseLine(path.basename(plan.place)) : IMPORT_KIND_LABELS[kind];
  const jobs = importJobs.get(tx.db) ?? new Map<string, ImportJob>();
  importJobs.set(tx.db, jobs.set(id, { cards, domain, from, before }));
  return id;
}

export function writeNextImportChunk(tx: WriteContext, id: string): ImportProgress {
  const { done, total } = importRows.find(tx.db, id) ?? throwNotFound("import", id);
  const batch = batchRows.get(tx.db, id);
  if (batch.undoneAt) fail("illegal_transition", "That import has been undone.", "Start it again.");
  if (done === total) return { batchId: id, left: 0 };
  const job =
    importJobs.get(tx.db)?.get(id) ??
    fail("illegal_transition", "That import was interrupted.", "Start it again, and it will go on.");

  // Leave the vault out, so that double brackets in imported text do not become links to notes.
  const inItsBatch = { ...tx, correlationId: id, vault: undefined };
  const chunk = job.cards.slice(done - job.before, done - job.before + IMPORT_CHUNK_SIZE);
  const made = chunk.flatMap((card) => insertImportedTask(inItsBatch, card, job.domain) ?? []);
  const now = done + chunk.length;
  const left = total - now;

  const count =
    left > 0 ? `${now.toLocaleString("en")} of ${formatCount(total, "task")}` : formatCount(total, "task");
  const steps =
    done === 0 ? [...batch.steps, ...made.slice(0, MAX_LISTED_TASKS).map(addedTaskStep)] : batch.steps;
  if (left === 0 && total > MAX_LISTED_TASKS)
    steps.push({ did: `And ${(total - MAX_LISTED_TASKS).toLocaleString("en")} more`, reason: null });
  batchRows.update(tx.db, id, { title: `Imported ${count} from ${job.from}`, steps });
  importRows.update(tx.db, id, { done: now });
  if (left === 0) discardImportJob(tx.db, id);
  return { batchId: id, left };
}

export function discardImportJob(db: Db, id: string) {
  importJobs.get(db)?.delete(id);
}

function insertImportedTask(
  tx: WriteContext,
  { request, origin, dedupeKeys, dependencies }: PlannedImportTask,
  domain: string,
): Task | undefined {
  // Another import may have created this task since the plan was made.
  if (findTaskByImportKey(tx.db, dedupeKeys.sure)) return undefined;
  const dependsOn = dependencies.flatMap(
    (other) => ("id" in other ? other : findTaskByImportKey(tx.db, other.mark))?.id ?? [],
  );
  const task = addTask(tx, { ...request, domain, ...(dependsOn.length > 0 && { dependsOn }) }, origin);
  saveTaskImportKeys(tx.db, task.id, [dedupeKeys.sure, dedupeKeys.loose]);
  return task;
}

function addedTaskStep(task: Task): BatchStep {
  return { did: `Added “${task.title}”`, reason: null, ref: formatTaskRef(task) };
}
