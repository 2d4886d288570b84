import type { Database } from "better-sqlite3";

export type DumpedRow = Record<string, string | number | null>;

/**
 * The tables that a dump omits. Credentials and cached responses must not leave the home folder, and the others are
 * rebuilt by triggers, jobs and migrations.
 */
const TABLES_NOT_DUMPED = ["credentials", "idempotency_keys", "note_links", "sources", "migrations"];

/**
 * Lists the tables to dump. `linked_notes` comes first, because loading a card would otherwise trigger adding its
 * notes as new.
 */
function dumpedTables(sqlite: Database) {
  const query =
    "select name from sqlite_schema where type = 'table' and name not like 'sqlite%' order by name <> 'linked_notes', name";
  return sqlite
    .prepare<[], string>(query)
    .pluck()
    .all()
    .filter((name) => !TABLES_NOT_DUMPED.includes(name));
}

/** Yields every row to export. Each table's rows come in insertion order, which some lists rely on. */
export function* dumpLedgerRows(sqlite: Database): Generator<{ type: string; row: DumpedRow }> {
  for (const type of dumpedTables(sqlite))
    for (const row of sqlite.prepare<[], DumpedRow>(`select * from "${type}" order by rowid`).iterate())
      yield { type, row };
}

/**
 * Returns a function that inserts one dumped row. Table and column names come from the schema and never from the dump,
 * so a dump cannot inject SQL.
 */
export function createDumpLoader(sqlite: Database): (type: string, row: DumpedRow) => void {
  const columnsOf = sqlite.prepare<[string], string>("select name from pragma_table_info(?)").pluck();
  const inserts = new Map(
    dumpedTables(sqlite).map((table) => {
      const columns = columnsOf.all(table);
      const statement = sqlite.prepare(`insert into "${table}" values (${columns.map(() => "?").join()})`);
      return [table, { columns, statement }];
    }),
  );
  return (type, row) => {
    const insert = inserts.get(type);
    if (!insert) throw new Error(`"${type}" is no kind of record`);
    if (Object.keys(row).length !== insert.columns.length || !insert.columns.every((name) => name in row))
      throw new Error(`its fields are not those of ${type}`);
    insert.statement.run(insert.columns.map((name) => row[name]));
  };
}
