import type Sqlite from "better-sqlite3";
import type {
  BoardReadResult,
  OutsideBoardRecord,
  SkippedBoardRow,
  WorkStage,
} from "@/lib/domain/guardrails/outside-board";
import { truncateToBytes } from "@/lib/domain/text";
import type { Priority } from "@/lib/domain/work/card";
import { parseHermesClaim, mergeHermesClaims, laterInstant, type HermesClaim } from "./hermes-claims";
import { InvalidRowError, readText, readTime, type HermesRow, readRows } from "./hermes-rows";

const CLAIM_COLUMNS = ["claim_lock", "claim_expires", "last_heartbeat_at", "started_at"];
const CARD_COLUMNS = [
  "body",
  "assignee",
  "priority",
  "created_at",
  "completed_at",
  "current_run_id",
  "block_kind",
];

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
  const cardFor = (row: HermesRow, column = "task_id") => cards.get(readText(row, column) ?? "");

  function each(table: string, required: string[], optional: string[], take: (row: HermesRow) => void) {
    for (const row of readRows(sqlite, table, required, optional)) {
      try {
        take(row);
      } catch (error) {
        if (!(error instanceof InvalidRowError)) throw error;
        const id = readText(row, "id");
        skipped.push({
          row: table === "tasks" && id ? id : `${table} ${id ?? "row"}`,
          reason: error.message,
        });
      }
    }
  }

  each("tasks", ["id", "title", "status"], [...CARD_COLUMNS, ...CLAIM_COLUMNS], (row) => {
    const card = parseCardRow(row);
    if (cards.has(card.record.id)) throw new InvalidRowError("Another card has the same id.");
    cards.set(card.record.id, card);
  });
  each("task_runs", ["task_id", "ended_at"], ["id", "profile", ...CLAIM_COLUMNS], (row) => {
    const card = cardFor(row);
    if (!card) return;
    const endedAt = readTime(row, "ended_at");
    if (endedAt) card.record.lastRunEndedAt = laterInstant(card.record.lastRunEndedAt, endedAt);
    else card.runs.push(parseHermesClaim(row, { runId: "id", holder: "profile" }));
  });
  each("task_comments", ["task_id", "body"], ["id", "author", "created_at"], (row) => {
    cardFor(row)?.record.comments.push({
      author: readText(row, "author"),
      body: readText(row, "body") ?? "",
      at: readTime(row, "created_at"),
    });
  });
  each("task_links", ["parent_id", "child_id"], [], (row) => {
    const parent = readText(row, "parent_id");
    if (parent) cardFor(row, "child_id")?.record.dependsOn.push(parent);
  });
  return { records: Array.from(cards.values(), finishRecord), skipped };
}

function parseCardRow(row: HermesRow): HermesCard {
  const id = readText(row, "id");
  if (!id) throw new InvalidRowError("It has no id.");
  const status = readText(row, "status") ?? "";
  const stage = STAGE_BY_STATUS.get(status.trim().toLowerCase());
  if (!stage)
    throw new InvalidRowError(
      `Its status is not one of Hermes': ${JSON.stringify(truncateToBytes(status, 40))}.`,
    );
  const record: OutsideBoardRecord = {
    id,
    title: readText(row, "title") ?? "",
    body: readText(row, "body") ?? "",
    status,
    stage,
    assignee: readText(row, "assignee"),
    labels: [],
    priority: toPriority(row.priority),
    dueOn: null,
    url: null,
    // Hermes keeps `block_kind` after a card is unblocked, so it is read only while the card is blocked.
    blockKind: stage === "blocked" ? readText(row, "block_kind") : null,
    createdAt: readTime(row, "created_at"),
    completedAt: readTime(row, "completed_at"),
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
