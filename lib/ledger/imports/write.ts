import path from "node:path";
import { and, eq, isNull, lt } from "drizzle-orm";
import { type Db, rowsOf } from "@/db/rows";
import { batches, imports } from "@/db/schema";
import { digest } from "@/lib/auth/secrets";
import type { ImportProgress } from "@/lib/contracts/views/imports";
import { fail, notFound, refuse } from "@/lib/domain/decision";
import { IMPORT_NAME, type ImportKind } from "@/lib/domain/importing/record";
import type { BatchStep } from "@/lib/domain/routing/message";
import { counted } from "@/lib/domain/text";
import { taskRef } from "@/lib/domain/work/card";
import type { Task } from "@/lib/domain/work/task";
import type { Writing } from "../context";
import { inBatch } from "../intake/batch";
import { batchRows } from "../tables";
import { addTask } from "../tasks/create-task";
import { cleanLine } from "./clean";
import { markTask, taskMarked } from "./known";
import type { ImportPlan, Planned } from "./plan";

/** Written in one transaction, during which no other request is answered. */
export const CHUNK = 250;
/** Activity names so many of the cards. */
const NAMED = 10;

interface Job extends Pick<ImportPlan, "cards" | "domain"> {
  from: string;
  /** How many an earlier, interrupted run had put into the batch. */
  before: number;
}

const importRows = rowsOf(imports);

/** Only in memory: after a restart the source is read again, and the marks say what is left of it. */
const jobs = new WeakMap<Db, Map<string, Job>>();

/** Gives the id of its batch, which is that of an unfinished import of the same source if there is one. */
export function openImport(tx: Writing, kind: ImportKind, plan: ImportPlan): string {
  const { cards, domain, report } = plan;
  const place = digest(`${kind} ${plan.place}`);
  const unfinished = tx.db
    .select({ id: imports.id, done: imports.done })
    .from(imports)
    .innerJoin(batches, eq(batches.id, imports.id))
    .where(and(eq(imports.place, place), lt(imports.done, imports.total), isNull(batches.undoneAt)))
    .get();
  const id =
    unfinished?.id ??
    inBatch(tx, { kind: "import", title: "" }, ({ steps, correlationId }) => {
      const left = report.skipped.length;
      const reason = left > 0 ? `${counted(left, "record")} left out. A preview lists each, with why.` : null;
      steps.push({ did: cleanLine(`Read ${plan.place}`), reason });
      return correlationId;
    });
  const before = unfinished?.done ?? 0;
  if (unfinished) importRows.update(tx.db, id, { total: before + cards.length });
  else importRows.insert(tx.db, { id, place, done: 0, total: cards.length });

  const from = kind === "csv" ? cleanLine(path.basename(plan.place)) : IMPORT_NAME[kind];
  jobs.set(tx.db, (jobs.get(tx.db) ?? new Map<string, Job>()).set(id, { cards, domain, from, before }));
  return id;
}

export function writeNext(tx: Writing, id: string): ImportProgress {
  const { done, total } = importRows.findBy(tx.db, "id", id) ?? notFound("import", id);
  const batch = batchRows.get(tx.db, id);
  if (batch.undoneAt) fail(refuse("illegal_transition", "That import has been undone.", "Start it again."));
  if (done === total) return { batchId: id, left: 0 };
  const job =
    jobs.get(tx.db)?.get(id) ??
    fail(refuse("illegal_transition", "That import was interrupted.", "Start it again, and it will go on."));

  // Without the vault, double brackets in somebody else's text link to no note.
  const inItsBatch = { ...tx, correlationId: id, vault: undefined };
  const chunk = job.cards.slice(done - job.before, done - job.before + CHUNK);
  const made = chunk.flatMap((card) => write(inItsBatch, card, job.domain) ?? []);
  const now = done + chunk.length;
  const left = total - now;

  const count =
    left > 0 ? `${now.toLocaleString("en")} of ${counted(total, "task")}` : counted(total, "task");
  const steps = done === 0 ? [...batch.steps, ...made.slice(0, NAMED).map(stepFor)] : batch.steps;
  if (left === 0 && total > NAMED)
    steps.push({ did: `And ${(total - NAMED).toLocaleString("en")} more`, reason: null });
  batchRows.update(tx.db, id, { title: `Imported ${count} from ${job.from}`, steps });
  importRows.update(tx.db, id, { done: now });
  if (left === 0) dropJob(tx.db, id);
  return { batchId: id, left };
}

export function dropJob(db: Db, id: string): void {
  jobs.get(db)?.delete(id);
}

function write(tx: Writing, { request, origin, marks, needs }: Planned, domain: string): Task | undefined {
  // Another import may have brought it since the plan was made.
  if (taskMarked(tx.db, marks.sure)) return undefined;
  const dependsOn = needs.flatMap((need) => ("id" in need ? need : taskMarked(tx.db, need.mark))?.id ?? []);
  const task = addTask(tx, { ...request, domain, ...(dependsOn.length > 0 && { dependsOn }) }, origin);
  markTask(tx.db, task.id, [marks.sure, marks.loose]);
  return task;
}

function stepFor(task: Task): BatchStep {
  return { did: `Added “${task.title}”`, reason: null, ref: taskRef(task) };
}
