import {
  getTableColumns,
  getTableName,
  type InferInsertModel,
  type InferSelectModel,
  type Placeholder,
  sql,
} from "drizzle-orm";
import type { BetterSQLite3Database } from "drizzle-orm/better-sqlite3";
import { toSnakeCase } from "drizzle-orm/casing";
import type { AnySQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import type { Database } from "better-sqlite3";

export type Db = BetterSQLite3Database & { $client: Database };

/** Builds a statement once for each connection and variant: building costs more than running. */
export function prepared<T, V extends unknown[] = []>(
  build: (db: Db, ...variant: V) => T,
): (db: Db, ...variant: V) => T {
  const connections = new WeakMap<Db, Map<string, T>>();
  return (db, ...variant) => {
    const key = JSON.stringify(variant);
    const known = connections.get(db)?.get(key);
    if (known) return known;

    const statements = connections.get(db) ?? new Map<string, T>();
    connections.set(db, statements);
    const statement = build(db, ...variant);
    // The oldest gives way, since variants can come from what callers ask for.
    if (statements.set(key, statement).size > KEPT_VARIANTS)
      statements.delete(statements.keys().next().value ?? key);
    return statement;
  };
}

const KEPT_VARIANTS = 256;

const transaction = prepared((db) => db.$client.transaction((work: () => unknown) => work()));

/** An immediate one, or a savepoint inside another. */
export function inTransaction<T>(db: Db, work: () => T): T {
  return transaction(db).immediate(work) as T;
}

/** A prepared statement's `limit` or `offset`, or its placeholder's name. Without the plus, SQLite plans it again at every run. */
export function rowCount(count: number | string): Placeholder {
  return sql`+${typeof count === "string" ? sql.placeholder(count) : count}` as unknown as Placeholder;
}

export const ROWID = sql<number>`rowid`;

// Every change runs the statements below many times. So they go straight to SQLite, and take from Drizzle only how
// each column's values are stored.

type Fields = Record<string, unknown>;

function columnsOf(table: SQLiteTable) {
  return Object.entries(getTableColumns(table)).map(([field, column]) => ({
    field,
    column,
    name: `"${toSnakeCase(column.name)}"`,
  }));
}

/** A statement over the columns that a row has. `more` fills the places after theirs. */
function writer(table: SQLiteTable, textFor: (names: string[]) => string) {
  const columns = columnsOf(table);
  const statement = prepared((db, places: number[]) =>
    db.$client.prepare(textFor(columns.filter((_, at) => places.includes(at)).map(({ name }) => name))),
  );
  return (db: Db, row: Fields, ...more: unknown[]) => {
    const [places, values]: [number[], unknown[]] = [[], []];
    columns.forEach(({ field, column }, at) => {
      if (!(field in row)) return;
      places.push(at);
      values.push(column.mapToDriverValue(row[field]));
    });
    return statement(db, places).run(values, more);
  };
}

export function inserter<T extends SQLiteTable>(table: T) {
  const insert = writer(
    table,
    (names) =>
      `insert into "${getTableName(table)}" (${names.join()}) values (${names.map(() => "?").join()})`,
  );
  return (db: Db, row: InferInsertModel<T>): number => Number(insert(db, row).lastInsertRowid);
}

/** The everyday statements of a table that has an `id`. */
export function rowsOf<T extends SQLiteTable & { id: AnySQLiteColumn }>(table: T) {
  type Row = InferSelectModel<T>;
  type Field = keyof Row & string;
  const [columns, tableName] = [columnsOf(table), getTableName(table)];
  const select = prepared((db, by: string) =>
    db.$client
      .prepare<[unknown], unknown[]>(
        `select ${columns.map(({ name }) => name).join()} from "${tableName}" where "${toSnakeCase(by)}" = ? order by rowid`,
      )
      .raw(),
  );
  const update = writer(
    table,
    (names) => `update "${tableName}" set ${names.map((name) => `${name} = ?`).join()} where id = ?`,
  );
  // A copy of this is quick to read and to spread. An object that gains fifty fields one by one is not.
  const blank = JSON.parse(
    JSON.stringify(Object.fromEntries(columns.map(({ field }) => [field, null]))),
  ) as Fields;
  const decode = (stored: unknown[]) => {
    const row = { ...blank };
    columns.forEach(({ field, column }, at) => {
      if (stored[at] !== null) row[field] = column.mapFromDriverValue(stored[at]);
    });
    return row as Row;
  };
  const findBy = (db: Db, field: Field, value: string | number) => {
    const stored = select(db, field).get(value);
    return stored && decode(stored);
  };
  const getBy = (db: Db, field: Field, value: string | number): Row => {
    const row = findBy(db, field, value);
    if (!row) throw new Error(`The ledger refers to ${value}, which it does not hold.`);
    return row;
  };
  return {
    insert: inserter(table),
    findBy,
    /** For a row that must be there, such as one that a foreign key names. */
    getBy,
    get: (db: Db, id: string) => getBy(db, "id", id),
    /** In the order in which they were written. */
    allBy: (db: Db, field: Field, value: string) => select(db, field).all(value).map(decode),
    update(db: Db, id: string, patch: Partial<Row>): void {
      update(db, patch, id);
    },
  };
}
