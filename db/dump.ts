import type { Database } from "better-sqlite3";

export type DumpedRow = Record<string, string | number | null>;

/** Credentials and the answers kept for retries stay at home. Triggers and jobs make the others again. */
const LEFT_OUT = ["credentials", "idempotency_keys", "card_counts", "note_links", "sources", "migrations"];

/** Linked notes come first, since a card's trigger would otherwise add them as new. */
function dumpedTables(sqlite: Database): string[] {
  const query =
    "select name from sqlite_schema where type = 'table' and name not like 'sqlite%' order by name <> 'linked_notes', name";
  return sqlite
    .prepare<[], string>(query)
    .pluck()
    .all()
    .filter((name) => !LEFT_OUT.includes(name));
}

/** In the order in which they were written, which some lists rely on. */
export function* dump(sqlite: Database): Generator<{ type: string; row: DumpedRow }> {
  for (const type of dumpedTables(sqlite))
    for (const row of sqlite.prepare<[], DumpedRow>(`select * from "${type}" order by rowid`).iterate())
      yield { type, row };
}

/** Gives a function that puts one dumped row back. Only the schema's own names ever enter a statement. */
export function loaderFor(sqlite: Database): (type: string, row: DumpedRow) => void {
  const inserts = new Map(
    dumpedTables(sqlite).map((table) => {
      const columns = sqlite
        .prepare<[string], string>("select name from pragma_table_info(?)")
        .pluck()
        .all(table);
      return [
        table,
        {
          columns,
          statement: sqlite.prepare(`insert into "${table}" values (${columns.map(() => "?").join()})`),
        },
      ];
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
