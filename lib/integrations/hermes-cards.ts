import type Sqlite from "better-sqlite3";
import { fail, refuse } from "@/lib/domain/decision";
import type { BoardReading, OutsideRecord, SkippedRow, WorkStage } from "@/lib/domain/guardrails/outside";
import { clip } from "@/lib/domain/text";
import type { Priority } from "@/lib/domain/work/card";
import { claimIn, holdsOf, later, type Claim } from "./hermes-holds";
import { BadRow, columnsOf, rowsOf, textIn, timeIn, type Row, type Table } from "./hermes-rows";

const CLAIM = ["claim_lock", "claim_expires", "last_heartbeat_at", "started_at"];
const TASKS: Table = {
  name: "tasks",
  needs: ["id", "title", "status"],
  wants: [
    "body",
    "assignee",
    "priority",
    "created_at",
    "completed_at",
    "current_run_id",
    "block_kind",
    ...CLAIM,
  ],
};
const RUNS: Table = { name: "task_runs", needs: ["task_id", "ended_at"], wants: ["id", "profile", ...CLAIM] };
const COMMENTS: Table = {
  name: "task_comments",
  needs: ["task_id", "body"],
  wants: ["id", "author", "created_at"],
};
const LINKS: Table = { name: "task_links", needs: ["parent_id", "child_id"], wants: [] };

const STAGE_OF = new Map<string, WorkStage>([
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

interface Card {
  record: OutsideRecord;
  own: Claim | undefined;
  runs: Claim[];
}

/** One pass over each table. A skipped card is named by its id alone, and any other row by its table too. */
export function readCards(sqlite: Sqlite.Database): BoardReading {
  const cards = new Map<string, Card>();
  const skipped: SkippedRow[] = [];
  const cardFor = (row: Row, column = "task_id") => cards.get(textIn(row, column) ?? "");

  function each(table: Table, take: (row: Row) => void): void {
    if (!hasTable(sqlite, table)) return;
    for (const row of rowsOf(sqlite, table)) {
      try {
        take(row);
      } catch (error) {
        if (!(error instanceof BadRow)) throw error;
        const id = textIn(row, "id");
        skipped.push({
          row: table === TASKS && id ? id : `${table.name} ${id ?? "row"}`,
          reason: error.message,
        });
      }
    }
  }

  each(TASKS, (row) => {
    const card = cardOf(row);
    if (cards.has(card.record.id)) throw new BadRow("Another card has the same id.");
    cards.set(card.record.id, card);
  });
  each(RUNS, (row) => {
    const card = cardFor(row);
    if (!card) return;
    const endedAt = timeIn(row, "ended_at");
    if (endedAt) card.record.lastRunEndedAt = later(card.record.lastRunEndedAt, endedAt);
    else card.runs.push(claimIn(row, { runId: "id", holder: "profile" }));
  });
  each(COMMENTS, (row) => {
    cardFor(row)?.record.comments.push({
      author: textIn(row, "author"),
      body: textIn(row, "body") ?? "",
      at: timeIn(row, "created_at"),
    });
  });
  each(LINKS, (row) => {
    const parent = textIn(row, "parent_id");
    if (parent) cardFor(row, "child_id")?.record.dependsOn.push(parent);
  });
  return { records: Array.from(cards.values(), recordOf), skipped };
}

/** A table that is there and cannot be read refuses the board: without its runs or plans, it would mislead. */
function hasTable(sqlite: Sqlite.Database, table: Table): boolean {
  const columns = columnsOf(sqlite, table);
  if (columns.length === 0 && table !== TASKS) return false;
  const lacking = table.needs.find((name) => !columns.includes(name));
  if (!lacking) return true;
  const cause =
    columns.length > 0 ? `"${table.name}" has no column "${lacking}"` : `it has no table "${table.name}"`;
  return fail(
    refuse(
      "invalid_input",
      `The board has an unknown schema: ${cause}.`,
      "Check that the file is Hermes' kanban.db.",
    ),
  );
}

function cardOf(row: Row): Card {
  const id = textIn(row, "id");
  if (!id) throw new BadRow("It has no id.");
  const status = textIn(row, "status") ?? "";
  const stage = STAGE_OF.get(status.trim().toLowerCase());
  if (!stage) throw new BadRow(`Its status is not one of Hermes': ${JSON.stringify(clip(status, 40))}.`);
  const record: OutsideRecord = {
    id,
    title: textIn(row, "title") ?? "",
    body: textIn(row, "body") ?? "",
    status,
    stage,
    assignee: textIn(row, "assignee"),
    labels: [],
    priority: priorityOf(row.priority),
    dueOn: null,
    url: null,
    // Hermes keeps it after the card is unblocked.
    blockKind: stage === "blocked" ? textIn(row, "block_kind") : null,
    createdAt: timeIn(row, "created_at"),
    completedAt: timeIn(row, "completed_at"),
    lastRunEndedAt: null,
    comments: [],
    dependsOn: [],
    holds: [],
  };
  const own = stage === "running" ? claimIn(row, { runId: "current_run_id", holder: "assignee" }) : undefined;
  return { record, own, runs: [] };
}

/** Hermes' numbers have no scale: they only put a card above or below the usual 0. */
function priorityOf(value: unknown): Priority | null {
  if (typeof value !== "number") return null;
  return value > 0 ? "P1" : value < 0 ? "P3" : "P2";
}

function recordOf({ record, own, runs }: Card): OutsideRecord {
  // SQL would put every ISO string after every number.
  record.comments.sort((a, b) => (a.at ? Date.parse(a.at) : 0) - (b.at ? Date.parse(b.at) : 0));
  if (record.stage !== "done") record.holds = holdsOf(own, runs);
  return record;
}
