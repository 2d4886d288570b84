import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import type { Database } from "better-sqlite3";

/** The triggers that a migration has removed on purpose. Losing any other is an error. */
const RETIRED_TRIGGERS = ["cases_recount", "tasks_recount"];

export interface Migration {
  name: string;
  sql: string;
  digest: string;
}

/** Reads a folder's migrations in order. A ledger's schema version is the number applied to it. */
export function readMigrations(folder: string): Migration[] {
  const names = readdirSync(folder).filter((name) => name.endsWith(".sql"));
  return names.sort().map((name) => {
    const sql = readFileSync(path.join(folder, name), "utf8").replaceAll("\r\n", "\n");
    return { name, sql, digest: createHash("sha256").update(sql).digest("hex") };
  });
}

export function schemaVersion(sqlite: Database): number {
  return sqlite.pragma("user_version", { simple: true }) as number;
}

export function checkAppliedMigrations(sqlite: Database, shipped: Migration[]) {
  const applied = sqlite
    .prepare<[], Omit<Migration, "sql">>("select name, digest from migrations order by name")
    .all();
  const stranger = applied.find(({ digest }, index) => digest !== shipped[index]?.digest);
  if (stranger) throw new Error(`its migration ${stranger.name} is not the one that this Docket ships`);
  if (applied.length !== schemaVersion(sqlite))
    throw new Error("its schema version disagrees with its migrations");
}

/**
 * Applies pending migrations with foreign keys turned off. Drizzle's own migrator turns them off inside its
 * transaction, where that has no effect, so rebuilding a table would lose the rows that refer to it.
 */
export function migrate(sqlite: Database, shipped: Migration[]) {
  sqlite.pragma("foreign_keys = OFF");
  try {
    sqlite.transaction(() => applyPendingMigrations(sqlite, shipped)).immediate();
  } finally {
    sqlite.pragma("foreign_keys = ON");
  }
}

function applyPendingMigrations(sqlite: Database, shipped: Migration[]) {
  sqlite.exec(
    "create table if not exists migrations (name text primary key not null, digest text not null) strict",
  );
  checkAppliedMigrations(sqlite, shipped);
  const triggers = triggerNames(sqlite);
  for (const { name, sql, digest } of shipped.slice(schemaVersion(sqlite))) {
    sqlite.exec(sql);
    sqlite.prepare("insert into migrations values (?, ?)").run(name, digest);
  }
  if (sqlite.prepare("pragma foreign_key_check").get())
    throw new Error("migrating it would leave rows without their parents");
  // Rebuilding a table silently drops its triggers, so check that none was lost.
  const kept = triggerNames(sqlite);
  const lost = triggers.filter((name) => !kept.includes(name) && !RETIRED_TRIGGERS.includes(name));
  if (lost.length > 0) throw new Error(`migrating it would drop the triggers ${lost.join(", ")}`);
  sqlite.pragma(`user_version = ${shipped.length}`);
}

function triggerNames(sqlite: Database) {
  return sqlite.prepare<[], string>("select name from sqlite_schema where type = 'trigger'").pluck().all();
}
