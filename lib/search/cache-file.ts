import { hash } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import Sqlite, { type Database } from "better-sqlite3";

/**
 * Opens a SQLite file whose contents can be rebuilt. The file is recreated empty if it is corrupt, or if it was made
 * with a different schema or `madeFor` value.
 */
export function openCacheDatabase(file: string, schema: string, madeFor = ""): Database {
  const stamp = hash("sha256", schema + madeFor);
  let sqlite: Database | undefined;
  try {
    sqlite = connectToCache(file);
    if (sqlite.prepare("select stamp from made_for").pluck().get() === stamp) return sqlite;
  } catch {
    // The cache could not be read. Whatever the cause, it is recreated below.
  }
  sqlite?.close();
  deleteCacheFiles(file);
  writeFileSync(file, "", { mode: 0o600 });
  sqlite = connectToCache(file);
  sqlite.exec(`begin; ${schema}; create table made_for as select '${stamp}' as stamp; commit`);
  return sqlite;
}

/**
 * Creates a cache database that is opened on first use. If it proves corrupt, the work is retried once on a new file.
 * If the disk is full or failing, an in-memory database is used until the next start, so that reads keep working.
 */
export function createLazyCacheDatabase(file: string, schema: string) {
  let open: [StatementCache, Database] | undefined;
  const connect = (sqlite = openCacheDatabase(file, schema)) =>
    (open = [createStatementCache(sqlite), sqlite]);
  return {
    use<T>(work: (query: StatementCache, sqlite: Database) => T): T {
      try {
        return work(...(open ?? connect()));
      } catch (error) {
        if (!isSqliteCorruption(error) && !isDiskFault(error)) throw error;
        open?.[1].close();
        open = undefined;
        if (isDiskFault(error)) return work(...connect(new Sqlite(":memory:").exec(schema)));
        deleteCacheFiles(file);
        return work(...connect());
      }
    },
    /** Deletes the cache file. The next use creates an empty one. */
    discard() {
      open?.[1].close();
      open = undefined;
      deleteCacheFiles(file);
    },
    close: () => void open?.[1].close(),
  };
}

export type LazyCacheDatabase = ReturnType<typeof createLazyCacheDatabase>;

export function connectToCache(file: string): Database {
  const sqlite = new Sqlite(file, { fileMustExist: true });
  try {
    sqlite.pragma("journal_mode = WAL");
    sqlite.pragma("synchronous = NORMAL");
    return sqlite;
  } catch (error) {
    sqlite.close();
    throw error;
  }
}

export function deleteCacheFiles(file: string): void {
  for (const suffix of ["", "-wal", "-shm"]) rmSync(file + suffix, { force: true });
}

export function isSqliteCorruption(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error));
}

function isDiskFault(error: unknown): boolean {
  return /^(SQLITE_(FULL|IOERR|CANTOPEN|READONLY)|ENOSPC|EDQUOT|EROFS)/.test(codeOf(error));
}

function codeOf(error: unknown): string {
  return String((error as { code?: unknown } | undefined)?.code);
}

/**
 * Returns a function that prepares SQL statements and caches them by their text, so that queries can be written
 * inline.
 */
export function createStatementCache(sqlite: Database) {
  const known = new Map<string, Sqlite.Statement>();
  return <Row = unknown>(source: string) => {
    const statement = known.get(source) ?? sqlite.prepare(source);
    known.set(source, statement);
    return statement as Sqlite.Statement<unknown[], Row>;
  };
}

export type StatementCache = ReturnType<typeof createStatementCache>;
