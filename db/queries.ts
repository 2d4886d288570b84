import type { Database } from "better-sqlite3";
import { count, eq, getTableColumns, gt, sql, type SQL, type SQLWrapper } from "drizzle-orm";
import type { BetterSQLite3Database } from "drizzle-orm/better-sqlite3";
import {
  type AnySQLiteColumn,
  QueryBuilder,
  type SQLiteTable,
  type SQLiteUpdateSetSource,
} from "drizzle-orm/sqlite-core";
import { pick } from "@/lib/domain/values";

export type Db = BetterSQLite3Database & { $client: Database };

export const ROWID = sql<number>`rowid`;

/** Builds the subqueries of conditions that are written without a connection at hand. */
export const subquery = new QueryBuilder({ casing: "snake_case" });

/** Like `inArray`, but binds the list as one JSON value, so that a prepared statement can take a list of any length. */
export function inJsonList(column: SQLWrapper, list: string[] | SQLWrapper): SQL {
  return sql`${column} in (select value from json_each(${Array.isArray(list) ? JSON.stringify(list) : list}))`;
}

const MAX_CACHED_VARIANTS = 256;

/**
 * Caches a prepared statement for each connection and set of arguments. Reading a task takes 0.02 ms prepared and
 * 0.4 ms otherwise, and one page can make hundreds of such reads.
 */
export function cachedStatement<T, V extends unknown[] = []>(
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
    // Evict the oldest statement, because variants can come from callers' input and the cache must not grow for ever.
    if (statements.set(key, statement).size > MAX_CACHED_VARIANTS)
      statements.delete(statements.keys().next().value ?? key);
    return statement;
  };
}

/** Runs `work` in an immediate transaction, or in a savepoint if a transaction is already open. */
export function inTransaction<T>(db: Db, work: () => T): T {
  return db.transaction(work, { behavior: "immediate" });
}

/** Picks some of a table's columns, to select them under their own names. */
export function pickColumns<T extends SQLiteTable, K extends keyof T>(
  table: T,
  names: K[],
): NoInfer<Pick<T, K>> {
  return pick(table, names);
}

type Condition = SQL | undefined;

export function selectAll<T extends SQLiteTable>(
  db: Db,
  table: T,
  where: Condition,
  ...orderBy: (AnySQLiteColumn | SQL)[]
) {
  return db
    .select()
    .from(table)
    .where(where)
    .orderBy(...orderBy)
    .all() as T["$inferSelect"][];
}

/** Yields all of a table's rows in the order of an integer key, reading a few at a time to limit memory use. */
export function* iterateRows<K extends string, T extends SQLiteTable & Record<K, AnySQLiteColumn>>(
  db: Db,
  table: T,
  key: K,
) {
  for (let after = 0; ;) {
    const later = db.select().from(table).where(gt(table[key], after));
    const batch = later.orderBy(table[key]).limit(200).all() as (T["$inferSelect"] & Record<K, number>)[];
    const last = batch.at(-1);
    if (!last) return;
    yield* batch;
    after = last[key];
  }
}

/** Like `selectAll`, for a query that runs often enough to be prepared. */
export function cachedSelect<T extends SQLiteTable>(
  table: T,
  where?: SQL,
  ...orderBy: (AnySQLiteColumn | SQL)[]
) {
  return cachedStatement((db) =>
    db
      .select()
      .from(table)
      .where(where)
      .orderBy(...orderBy)
      .prepare(),
  );
}

/** Drizzle's own `$count` returns a promise, which a transaction cannot wait for. */
export function countRows(db: Db, table: SQLiteTable, where: Condition) {
  return db.select({ n: count() }).from(table).where(where).get()?.n ?? 0;
}

export function updateRows<T extends SQLiteTable>(
  db: Db,
  table: T,
  where: Condition,
  patch: SQLiteUpdateSetSource<T>,
) {
  db.update(table).set(patch).where(where).run();
}

/** Returns how many rows were deleted. */
export function deleteRows(db: Db, table: SQLiteTable, where: Condition) {
  return db.delete(table).where(where).run().changes;
}

/** Returns shorthands for the commonest queries on a table that has an `id` column. */
export function createTableAccessor<T extends SQLiteTable & { id: AnySQLiteColumn }>(table: T) {
  type Row = T["$inferSelect"];
  type Field = keyof T["_"]["columns"] & string;
  const selectBy = cachedStatement((db, field: Field) => {
    const column = getTableColumns(table)[field] as AnySQLiteColumn;
    return db
      .select()
      .from(table)
      .where(eq(column, sql.placeholder("value")))
      .orderBy(ROWID)
      .prepare();
  });
  const findBy = (db: Db, field: Field, value: string | number) =>
    selectBy(db, field).get({ value }) as Row | undefined;
  const getBy = (db: Db, field: Field, value: string | number): Row => {
    const row = findBy(db, field, value);
    if (!row) throw new Error(`The ledger refers to ${value}, which it does not hold.`);
    return row;
  };
  return {
    findBy,
    find: (db: Db, id: string | null) => (id === null ? undefined : findBy(db, "id", id)),
    /** Returns a row that must exist, such as one that a foreign key refers to. Throws if it is missing. */
    getBy,
    get: (db: Db, id: string) => getBy(db, "id", id),
    /** Returns all matching rows, in insertion order. */
    allBy: (db: Db, field: Field, value: string) => selectBy(db, field).all({ value }) as Row[],
    /** Returns the new row's rowid, which is the number of a card. */
    insert: (db: Db, row: T["$inferInsert"]) => Number(db.insert(table).values(row).run().lastInsertRowid),
    upsert(db: Db, row: T["$inferInsert"]) {
      db.insert(table).values(row).onConflictDoUpdate({ target: table.id, set: row }).run();
    },
    delete: (db: Db, id: string) => deleteRows(db, table, eq(table.id, id)),
    /** Sets the given fields. Null clears a field, and undefined leaves it as it is. */
    update(db: Db, id: string, patch: Partial<Row>): void {
      db.update(table).set(patch).where(eq(table.id, id)).run();
    },
  };
}
