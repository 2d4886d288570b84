import { createHash } from "node:crypto";
import {
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import Sqlite from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { readMigrations } from "@/db/migrate";
import { openLedger } from "@/db/open";
import { createRuntime } from "@/lib/runtime/create-runtime";
import { openTestApp, getRefusalCode } from "../support/test-app";
import { serialiseLedger } from "../support/invariants";
import { ROOT } from "../support/server";
import { createReadyTask } from "../support/work";

const SHIPPED = readMigrations(path.join(ROOT, "db", "migrations"));

function tamper(file: string, sql: string) {
  new Sqlite(file).exec(sql).close();
}

test("the ledger is private, strict and fully synced", async () => {
  const app = await openTestApp();
  const sqlite = app.sqlite();
  const pragmas = ["journal_mode", "synchronous", "fullfsync", "foreign_keys"];
  expect(pragmas.map((name) => sqlite.pragma(name, { simple: true }))).toEqual(["wal", 2, 1, 1]);
  expect(
    sqlite.prepare("select name from pragma_table_list where not strict and name not like 'sqlite%'").all(),
  ).toEqual([]);
  const { folder } = app.home;
  expect(statSync(folder).mode & 0o777).toBe(0o700);
  expect(readdirSync(folder).filter((name) => statSync(path.join(folder, name)).mode & 0o077)).toEqual([]);
});

test("one home has one server", async () => {
  const { home } = await openTestApp();
  expect(() => createRuntime({ home, origin: () => "" })).toThrow("already");
});

test.each<[string, string, (file: string) => void]>([
  ["overwritten", "not a database", (file) => writeFileSync(file, "x".repeat(9000))],
  ["cut short", "malformed", (file) => truncateSync(file, 9000)],
  ["emptied", "it is empty", (file) => truncateSync(file, 0)],
  ["removed", "it is missing", (file) => rmSync(file)],
  ["another program's", "not a Docket ledger", (file) => tamper(file, "pragma application_id = 1")],
  ["newer", "newer Docket", (file) => tamper(file, "pragma user_version = 999")],
  ["migrated differently", "not the one", (file) => tamper(file, "update migrations set digest = 'x'")],
])("a ledger that is %s is named as such and left as it is", async (_, words, damage) => {
  const app = await openTestApp();
  const file = app.home.ledger;
  const bytes = () => existsSync(file) && createHash("sha256").update(readFileSync(file)).digest("hex");
  let damaged;
  const restarted = app.restart(() => {
    damage(file);
    damaged = bytes();
  });
  await expect(restarted).rejects.toThrow(words);
  expect(bytes()).toBe(damaged);
});

test("a ledger that is removed while in use takes no more changes", async () => {
  const app = await openTestApp();
  rmSync(app.home.ledger);
  expect(await getRefusalCode(app.owner("createTask", { title: "Lost" }))).toBe("ledger_unavailable");
});

test("a full disk is named, and loses nothing that was acknowledged", async () => {
  const app = await openTestApp();
  const id = await createReadyTask(app.owner);
  app.sqlite().pragma("max_page_count = 1");
  await expect(app.owner("updateTask", { id, summary: "x".repeat(99_000) })).rejects.toThrow("disk is full");
  app.sqlite().pragma("max_page_count = 100000");
  expect(await app.owner("updateTask", { id, priority: "P0" })).toMatchObject({ summary: "", version: 2 });
});

describe("a migration", () => {
  async function upgrade(sql: string) {
    const app = await openTestApp();
    await createReadyTask(app.owner);
    const before = serialiseLedger(app.sqlite());
    await app.runtime().close();
    const open = () =>
      openLedger(app.home, [...SHIPPED, { name: "9999_next.sql", sql, digest: "d" }], app.now());
    return { home: app.home, before, open };
  }

  test("is applied after a verified backup", async () => {
    const { home, before, open } = await upgrade("create table extra (a text) strict");
    open().$client.close();
    const [backup] = readdirSync(home.backups);
    expect(serialiseLedger(new Sqlite(path.join(home.backups, backup!), { readonly: true }))).toBe(before);
  });

  test.each([
    ["fails half-way", "create table extra (a text); select nonsense()", "no such function"],
    ["orphans rows", "delete from participants", "without their parents"],
    ["loses a trigger", "drop trigger events_no_delete", "events_no_delete"],
  ])("that %s leaves the ledger as it was", async (_, sql, words) => {
    const { home, before, open } = await upgrade(sql);
    expect(open).toThrow(words);
    expect(serialiseLedger(new Sqlite(home.ledger, { readonly: true }))).toBe(before);
  });
});
