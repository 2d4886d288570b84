import type Sqlite from "better-sqlite3";
import { throwRefusal, refuse } from "@/lib/domain/decision";
import type {
  BoardReadResult,
  OutsideBoardRecord,
  SkippedBoardRow,
  WorkStage,
} from "@/lib/domain/guardrails/outside-board";
import { truncateToBytes } from "@/lib/domain/text";
import type { Priority } from "@/lib/domain/work/card";
import { parseHermesClaim, mergeHermesClaims, laterInstant, type HermesClaim } from "./hermes-claims";
import {
  InvalidRowError,
  listTableColumns,
  iterateTableRows,
  readTextColumn,
  readTimeColumn,
  type HermesRow,
  type HermesTableSpec,
} from "./hermes-rows";

const CLAIM_COLUMNS = ["claim_lock", "claim_expires", "last_heartbeat_at", "started_at"];
const TASKS_TABLE: HermesTableSpec = {
  name: "tasks",
  requiredColumns: ["id", "title", "status"],
  optionalColumns: [
    "body",
    "assignee",
    "priority",
    "created_at",
    "completed_at",
    "current_run_id",
    "block_kind",
    ...CLAIM_COLUMNS,
  ],
};
const RUNS_TABLE: HermesTableSpec = {
  name: "task_runs",
  requiredColumns: ["task_id", "ended_at"],
  optionalColumns: ["id", "profile", ...CLAIM_COLUMNS],
};
const COMMENTS_TABLE: HermesTableSpec = {
  name: "task_comments",
  requiredColumns: ["task_id", "body"],
  optionalColumns: ["id", "author", "created_at"],
};
const LINKS_TABLE: HermesTableSpec = {
  name: "task_links",
  requiredColumns: ["parent_id", "child_id"],
  optionalColumns: [],
};

const STAGE_BY_STATUS = new Map<string, WorkStage>([
  ["triage", "backlog"],
  ["todo", "backlog"],
  ["scheduled", "backlog"],
  ["ready", "ready"],
  ["running", "running"],
  ["blocked", "blocked"],
  ["review", "review"],
  ["done", "done"],
  ["archived", "done"],
]);

interface HermesCard {
  record: OutsideBoardRecord;
  own: HermesClaim | undefined;
  runs: HermesClaim[];
}

/**
 * Reads a Hermes board's cards, with one pass over each table. A skipped card is reported by its id, and any other
 * skipped row by its table and id.
 */
export function readHermesCards(sqlite: Sqlite.Database): BoardReadResult {
  const cards = new Map<string, HermesCard>();
  const skipped: SkippedBoardRow[] = [];
  const cardFor = (row: HermesRow, column = "task_id") => cards.get(readTextColumn(row, column) ?? "");

  function each(table: HermesTableSpec, take: (row: HermesRow) => void): void {
    if (!hasTable(sqlite, table)) return;
    for (const row of iterateTableRows(sqlite, table)) {
      try {
        take(row);
      } catch (error) {
        if (!(error instanceof InvalidRowError)) throw error;
        const id = readTextColumn(row, "id");
        skipped.push({
          row: table === TASKS_TABLE && id ? id : `${table.name} ${id ?? "row"}`,
          reason: error.message,
        });
      }
    }
  }

  each(TASKS_TABLE, (row) => {
    const card = parseCardRow(row);
    if (cards.has(card.record.id)) throw new InvalidRowError("Another card has the same id.");
    cards.set(card.record.id, card);
  });
  each(RUNS_TABLE, (row) => {
    const card = cardFor(row);
    if (!card) return;
    const endedAt = readTimeColumn(row, "ended_at");
    if (endedAt) card.record.lastRunEndedAt = laterInstant(card.record.lastRunEndedAt, endedAt);
    else card.runs.push(parseHermesClaim(row, { runId: "id", holder: "profile" }));
  });
  each(COMMENTS_TABLE, (row) => {
    cardFor(row)?.record.comments.push({
      author: readTextColumn(row, "author"),
      body: readTextColumn(row, "body") ?? "",
      at: readTimeColumn(row, "created_at"),
    });
  });
  each(LINKS_TABLE, (row) => {
    const parent = readTextColumn(row, "parent_id");
    if (parent) cardFor(row, "child_id")?.record.dependsOn.push(parent);
  });
  return { records: Array.from(cards.values(), finishRecord), skipped };
}

/**
 * Returns whether the table exists. Throws a refusal if the tasks table is missing or a table lacks a required column,
 * since a board read without its runs or comments would be misleading.
 */
function hasTable(sqlite: Sqlite.Database, table: HermesTableSpec): boolean {
  const columns = listTableColumns(sqlite, table);
  if (columns.length === 0 && table !== TASKS_TABLE) return false;
  const lacking = table.requiredColumns.find((name) => !columns.includes(name));
  if (!lacking) return true;
  const cause =
    columns.length > 0 ? `"${table.name}" has no column "${lacking}"` : `it has no table "${table.name}"`;
  return throwRefusal(
    refuse(
      "invalid_input",
      `The board has an unknown schema: ${cause}.`,
      "Check that the file is Hermes' kanban.db.",
    ),
  );
}

function parseCardRow(row: HermesRow): HermesCard {
  const id = readTextColumn(row, "id");
  if (!id) throw new InvalidRowError("It has no id.");
  const status = readTextColumn(row, "status") ?? "";
  const stage = STAGE_BY_STATUS.get(status.trim().toLowerCase());
  if (!stage)
    throw new InvalidRowError(
      `Its status is not one of Hermes': ${JSON.stringify(truncateToBytes(status, 40))}.`,
    );
  const record: OutsideBoardRecord = {
    id,
    title: readTextColumn(row, "title") ?? "",
    body: readTextColumn(row, "body") ?? "",
    status,
    stage,
    assignee: readTextColumn(row, "assignee"),
    labels: [],
    priority: toPriority(row.priority),
    dueOn: null,
    url: null,
    // Hermes keeps `block_kind` after a card is unblocked, so it is read only while the card is blocked.
    blockKind: stage === "blocked" ? readTextColumn(row, "block_kind") : null,
    createdAt: readTimeColumn(row, "created_at"),
    completedAt: readTimeColumn(row, "completed_at"),
    lastRunEndedAt: null,
    comments: [],
    dependsOn: [],
    holds: [],
  };
  const own =
    stage === "running" ? parseHermesClaim(row, { runId: "current_run_id", holder: "assignee" }) : undefined;
  return { record, own, runs: [] };
}

/** Maps a Hermes priority to Docket's. Hermes' numbers have no fixed scale, so only being above or below 0 counts. */
function toPriority(value: unknown): Priority | null {
  if (typeof value !== "number") return null;
  return value > 0 ? "P1" : value < 0 ? "P3" : "P2";
}

function finishRecord({ record, own, runs }: HermesCard): OutsideBoardRecord {
  // Comments are sorted here and not in SQL, because the column mixes numbers and ISO strings, which SQLite sorts
  // apart.
  record.comments.sort((a, b) => (a.at ? Date.parse(a.at) : 0) - (b.at ? Date.parse(b.at) : 0));
  if (record.stage !== "done") record.holds = mergeHermesClaims(own, runs);
  return record;
}
