import { readdirSync } from "node:fs";
import path from "node:path";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { readOpenWhisprTranscripts } from "@/lib/intake/openwhispr";
import { readItemsFromPath } from "@/lib/intake/read";
import { createTempFolder, snapshotFolder } from "../support/folders";
import { all, ZONE } from "./samples";

type Row = Record<string, string | number | null>;

/** It has the columns that its rows name, and stays open as it does while OpenWhispr runs. */
function database(...rows: Row[]) {
  const { folder, remove } = createTempFolder();
  const file = path.join(folder, "transcriptions.db");
  const sqlite = new Sqlite(file);
  onTestFinished(() => {
    sqlite.close();
    remove();
  });
  const columns = [...new Set(rows.flatMap(Object.keys))];
  sqlite.exec(`create table transcriptions (id integer primary key autoincrement, ${columns.join()})`);
  const insert = sqlite.prepare(
    `insert into transcriptions (${columns.join()}) values (${columns.map(() => "?").join()})`,
  );
  for (const row of rows) insert.run(columns.map((name) => row[name] ?? null));
  return { folder, file, sqlite };
}
const rowsIn = (file: string, afterId?: number) => readOpenWhisprTranscripts(file, afterId);

test("rows are voice notes under their ids, without the deleted and discarded, and nothing is written", async () => {
  const { folder, file } = database(
    {
      text: " One ",
      created_at: "2027-03-01 09:30:00",
      raw_text: "um one",
      model: "base",
      status: "completed",
    },
    { text: "Two", deleted_at: "2027-03-02 10:00:00" },
    { text: "Three", status: "discarded" },
    { text: "Four", created_at: "2027-03-01 09:31:00", deleted_at: "" },
  );
  const before = snapshotFolder(folder);
  expect(await all(readItemsFromPath(file, { timeZone: ZONE }))).toEqual([
    { channel: "voice", externalId: "1", occurredAt: "2027-03-01T09:30:00.000Z", text: "One" },
    { channel: "voice", externalId: "4", occurredAt: "2027-03-01T09:31:00.000Z", text: "Four" },
  ]);
  expect(rowsIn(file, 1)).toMatchObject([{ externalId: "4" }]);
  expect(snapshotFolder(folder)).toEqual(before);
});

test.each<[Row, string]>([
  [{ created_at: "2027-07-01 23:30:00" }, "2027-07-01T23:30:00.000Z"],
  [{ created_at: "2027-07-01T23:30:00.000Z" }, "2027-07-01T23:30:00.000Z"],
  [{ created_at: 1_800_000_000 }, "2027-01-15T08:00:00.000Z"],
  [{ timestamp: "2027-01-01 00:30:00" }, "2027-01-01T00:30:00.000Z"],
  [{ created_at: "2027-01-01 00:30:00", timestamp: "2027-02-02 00:00:00" }, "2027-01-01T00:30:00.000Z"],
  [{ created_at: "2027-01-01 00:30:00", timestamp: "2027-01-01 00:29:50.000Z" }, "2027-01-01T00:30:00.000Z"],
  [{ created_at: "junk", timestamp: "2027-01-01 00:30:00" }, "2027-01-01T00:30:00.000Z"],
])("a row with %j was said at %s", (times, occurredAt) => {
  expect(rowsIn(database({ text: "One", ...times }).file)).toMatchObject([{ occurredAt }]);
});

test("a row without words says why", () => {
  const { file } = database(
    { text: null },
    { text: "", status: "failed", error_message: "No model" },
    { text: "Three" },
  );
  expect(rowsIn(file).map(({ problem }) => problem)).toEqual([
    "The transcript is empty.",
    "OpenWhispr could not transcribe it: No model",
    undefined,
  ]);
});

test("rows are read from the log of a database in use, once they are committed", () => {
  const { file, sqlite } = database({ text: "One" });
  sqlite.pragma("journal_mode = wal");
  sqlite.exec(
    "insert into transcriptions (text) values ('Two'); begin; insert into transcriptions (text) values ('Three')",
  );
  expect(rowsIn(file).map(({ text }) => text)).toEqual(["One", "Two"]);
});

test("another database, or none, is refused in words, and none is made", () => {
  const { folder, file } = database({ words: "One" });
  expect(() => rowsIn(file)).toThrow('it has no table "transcriptions" with an id and a text');
  expect(() => rowsIn(path.join(folder, "gone.db"))).toThrow(
    "gone.db could not be read as OpenWhispr's database",
  );
  expect(readdirSync(folder)).toEqual(["transcriptions.db"]);
});
