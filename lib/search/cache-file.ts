import { hash } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import Sqlite, { type Database } from "better-sqlite3";

/** Opens a database that can be built again, starting it afresh if it is damaged or was made for something else. */
export function openCache(file: string, schema: string, madeFor = ""): Database {
  const stamp = hash("sha256", schema + madeFor);
  let sqlite: Database | undefined;
  try {
    sqlite = connectToCache(file);
    if (sqlite.prepare("select stamp from made_for").pluck().get() === stamp) return sqlite;
  } catch {
    // Whatever is wrong with it, a new one will do.
  }
  sqlite?.close();
  removeCache(file);
  writeFileSync(file, "", { mode: 0o600 });
  sqlite = connectToCache(file);
  sqlite.exec(`begin; ${schema}; create table made_for as select '${stamp}' as stamp; commit`);
  return sqlite;
}

export interface Cache {
  use<T>(work: (query: Statements, sqlite: Database) => T): T;
  /** Deletes the file. The next use starts it afresh. */
  discard(): void;
  close(): void;
}

/** Opened when it is first used. If it turns out to be damaged, the work is tried once more on a new one. */
export function lazyCache(file: string, schema: string): Cache {
  let open: [Statements, Database] | undefined;
  const connect = () => {
    const sqlite = openCache(file, schema);
    return (open = [statementsOf(sqlite), sqlite]);
  };
  return {
    use(work) {
      try {
        return work(...(open ?? connect()));
      } catch (error) {
        if (!isDamage(error)) throw error;
        open?.[1].close();
        removeCache(file);
        return work(...connect());
      }
    },
    discard() {
      open?.[1].close();
      open = undefined;
      removeCache(file);
    },
    close: () => void open?.[1].close(),
  };
}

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

export function removeCache(file: string): void {
  for (const suffix of ["", "-wal", "-shm"]) rmSync(file + suffix, { force: true });
}

export function isDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(String((error as { code?: unknown } | undefined)?.code));
}

/** Prepares each statement once, so that a query can be written where it is used. */
export function statementsOf(sqlite: Database) {
  const known = new Map<string, Sqlite.Statement>();
  return <Row = unknown>(source: string) => {
    const statement = known.get(source) ?? sqlite.prepare(source);
    known.set(source, statement);
    return statement as Sqlite.Statement<unknown[], Row>;
  };
}

export type Statements = ReturnType<typeof statementsOf>;
