import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import path from "node:path";
import Sqlite from "better-sqlite3";

/** Hermes' own column names. A `Date` is stored as Unix seconds, and anything else as it is. */
export type HermesColumnValues = Record<string, string | number | Date | null>;

/** Hermes' names, types and constraints, less the columns that only steer its workers. */
const TABLES: Record<string, string> = {
  tasks: `id text primary key, title text not null, body text, assignee text, status text not null,
    priority integer default 0, created_by text, created_at integer not null, started_at integer,
    completed_at integer, workspace_kind text not null default 'scratch', workspace_path text, claim_lock text,
    claim_expires integer, tenant text, result text, worker_pid integer, last_heartbeat_at integer,
    current_run_id integer, block_kind text`,
  task_links: "parent_id text not null, child_id text not null, primary key (parent_id, child_id)",
  task_comments: `id integer primary key autoincrement, task_id text not null, author text not null,
    body text not null, created_at integer not null`,
  task_runs: `id integer primary key autoincrement, task_id text not null, profile text, status text not null,
    claim_lock text, claim_expires integer, worker_pid integer, last_heartbeat_at integer,
    started_at integer not null, ended_at integer, outcome text, summary text, metadata text, error text`,
  task_events: `id integer primary key autoincrement, task_id text not null, run_id integer, kind text not null,
    payload text, created_at integer not null`,
};

const LONG_AGO = new Date("2026-01-01T00:00:00Z");

/** It stays open, with its log beside it, until it is closed. A board that is already there is opened again. */
export function openTestHermesBoard(file: string) {
  mkdirSync(path.dirname(file), { recursive: true });
  const sqlite = new Sqlite(file);
  sqlite.pragma("synchronous = off");
  sqlite.pragma("journal_mode = wal");
  for (const [name, columns] of Object.entries(TABLES))
    sqlite.exec(`create table if not exists ${name} (${columns})`);

  const valuesOf = (row: HermesColumnValues) =>
    Object.values(row).map((value) => (value instanceof Date ? Math.floor(value.getTime() / 1000) : value));
  function insert(table: string, row: HermesColumnValues): number {
    const names = Object.keys(row);
    const sql = `insert into ${table} (${names.join()}) values (${names.map(() => "?").join()})`;
    return Number(sqlite.prepare(sql).run(valuesOf(row)).lastInsertRowid);
  }
  function change(table: string, id: string | number, row: HermesColumnValues): void {
    const set = Object.keys(row).map((name) => `${name} = ?`);
    sqlite.prepare(`update ${table} set ${set.join()} where id = ?`).run(...valuesOf(row), id);
  }

  return {
    file,
    sqlite,
    /** Gives its id. */
    addTask(row: HermesColumnValues = {}): string {
      const next = sqlite.prepare("select coalesce(max(rowid), 0) + 1 from tasks").pluck().get();
      const id = String(row.id ?? `t_${String(next).padStart(8, "0")}`);
      insert("tasks", { id, title: `Card ${id}`, status: "todo", created_at: LONG_AGO, ...row });
      return id;
    },
    changeTask: (id: string, row: HermesColumnValues) => change("tasks", id, row),
    removeTask: (id: string) => void sqlite.prepare("delete from tasks where id = ?").run(id),
    addComment: (task_id: string, body: string, row: HermesColumnValues = {}) =>
      insert("task_comments", { task_id, body, author: "default", created_at: LONG_AGO, ...row }),
    /** Gives its id. It is unended unless `ended_at` is given, and its card is left as it is. */
    addRun: (task_id: string, row: HermesColumnValues = {}) =>
      insert("task_runs", {
        task_id,
        status: row.ended_at ? "done" : "running",
        started_at: LONG_AGO,
        ...row,
      }),
    changeRun: (id: number, row: HermesColumnValues) => change("task_runs", id, row),
    /** The parent is a prerequisite of the child. */
    link: (parent_id: string, child_id: string) => void insert("task_links", { parent_id, child_id }),
    close: () => void sqlite.close(),
  };
}
export type TestHermesBoard = ReturnType<typeof openTestHermesBoard>;

/** Another process rewrites the card `t_busy` without end. In each commit, its title is the count of its comments. */
export const startBoardWriter = (file: string) => otherProcess(file, "write");

/** Another process commits `t_busy` once, and then keeps the board open with a second write unfinished. */
export const holdBoardOpen = (file: string) => otherProcess(file, "hold");

/** Another process shuts all readers out. Every other connection must be closed first. */
export const holdBoardLocked = (file: string) => otherProcess(file, "lock");

async function otherProcess(file: string, mode: string) {
  const child = spawn(process.execPath, [path.join(import.meta.dirname, "hermes-writer.cjs"), file, mode], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const ended = once(child, "exit");
  const early = await Promise.race([once(child.stdout, "data").then(() => false), ended]);
  if (early) throw new Error("The board's writer ended before it began.");
  return {
    /** Gives its exit status, which is 0 unless a write of its own failed. */
    async stop(): Promise<number | null> {
      child.stdin.destroy();
      return (await ended)[0];
    },
    /** Leaves the log behind, as a crash does. */
    async kill(): Promise<void> {
      child.kill("SIGKILL");
      await ended;
    },
  };
}
