import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import { createRuntime } from "@/lib/runtime/create-runtime";
import { listFilesRecursively } from "@/lib/runtime/files";
import { resolveHomePaths } from "@/lib/runtime/home";
import { type ExportOptions, exportLedgerToPath } from "@/lib/runtime/backups/export";
import { restoreLedger } from "@/lib/runtime/backups/restore";
import { openTestApp, expectRefusal, getRefusalCode } from "../support/test-app";
import { writeFiles } from "../support/folders";
import { fillEveryTable, NOTES_OF_FULL_LEDGER, readAllTables } from "../support/full-ledger";
import { FULL_EXPORT_OPTIONS, restoreAndRestart } from "../support/backups";
import { createReadyTask, postReview, claimAndSubmit } from "../support/work";

describe("an export", () => {
  test("restored into an empty home gives every row, and the same export again, and has no credential", async () => {
    const app = await openTestApp({ notes: NOTES_OF_FULL_LEDGER });
    await fillEveryTable(app);
    const [first, second] = ["a", "b"].map((name) => path.join(app.folder, name)) as [string, string];
    await exportLedgerToPath(app.home, first, FULL_EXPORT_OPTIONS);
    const text = readFileSync(first, "utf8");
    // As an editor on Windows would save it.
    writeFileSync(first, `\uFEFF${text.replaceAll("\n", "\r\n")}\r\n`);
    const home = resolveHomePaths(path.join(app.folder, "new home"));
    expect(await restoreLedger(home, first, { now: app.now() })).toMatchObject({
      kind: "export",
      setAside: null,
      problems: [],
    });
    await createRuntime({ home, origin: () => "", clock: app.now }).close();
    await exportLedgerToPath(home, second, FULL_EXPORT_OPTIONS);
    expect(readFileSync(second, "utf8")).toBe(text);

    const kept = (file: string) => {
      const {
        credentials: _,
        idempotency_keys: __,
        sources: ___,
        note_links,
        sqlite_sequence,
        ...rest
      } = readAllTables(file);
      const unordered = [note_links!, sqlite_sequence!];
      return [rest, unordered.map((rows) => new Set(rows))];
    };
    expect(kept(home.ledger)).toEqual(kept(app.home.ledger));
    expect(text).toContain('"type":"file"');
    expect(
      readAllTables(app.home.ledger).credentials!.filter(({ secret_digest }) =>
        text.includes(secret_digest as string),
      ),
    ).toEqual([]);
  });

  async function withSensitiveWork() {
    const app = await openTestApp();
    const { id: caseId } = await app.owner("createCase", {
      title: "Home (and #garden)",
      noteRefs: [{ path: "Marker/Scan.md" }],
    });
    const dependsOn = [];
    for (const sensitivity of SENSITIVITIES.slice(1))
      dependsOn.push(
        (await app.owner("createTask", { title: `Marker ${sensitivity}`, sensitivity, caseId })).id,
      );
    await app.owner("createTask", {
      title: '=HYPERLINK("x")',
      summary: '@SUM(1)\nand, "more"',
      tags: ["+1"],
      caseId,
      dependsOn,
    });
    await postReview(
      app.owner,
      await claimAndSubmit(await app.agent("Ant"), await createReadyTask(app.owner)),
    );
    const written = async (name: string, as: ExportOptions["as"], redacted: boolean) =>
      (await exportLedgerToPath(app.home, path.join(app.folder, name), { as, redacted })).path;
    return { app, written };
  }

  test("that is redacted gives private work by its ref, counts restricted work, and says nothing of the rest", async () => {
    const { app, written } = await withSensitiveWork();
    const file = await written("a.jsonl", "jsonl", true);
    const records = readFileSync(file, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(records.slice(1)).toMatchObject([
      { ref: "C-1" },
      { ref: "T-1" },
      { ref: "T-4", dependsOn: [{ ref: "T-1" }] },
      { ref: "T-5" },
      { type: "end", restricted: 1 },
    ]);
    const files = [
      file,
      await written("a.csv", "csv", true),
      ...listFilesRecursively(await written("notes", "markdown", true)),
    ];
    expect(files.map((one) => path.basename(one) + readFileSync(one, "utf8")).join()).not.toMatch(
      /Marker|T-[23]\b/,
    );
    expect((await expectRefusal(restoreAndRestart(app, file))).detail).toContain("redacted");
  });

  test("as a sheet keeps formulas as text, and as notes has links that lead somewhere", async () => {
    const { written } = await withSensitiveWork();
    const rows = parse(readFileSync(await written("a.csv", "csv", false)), { bom: true, columns: true });
    expect(rows[4]).toMatchObject({
      ref: "T-4",
      case: "C-1",
      title: `'=HYPERLINK("x")`,
      tags: "'+1",
      summary: '\'@SUM(1)\nand, "more"',
    });

    const folder = await written("notes", "markdown", false);
    const links = listFilesRecursively(folder).flatMap((file) =>
      [...readFileSync(file, "utf8").matchAll(/\]\(([^)]+\.md)\)/g)].map(([, target]) =>
        path.resolve(path.dirname(file), decodeURIComponent(target!)),
      ),
    );
    expect([links.length, links.filter((target) => !existsSync(target))]).toEqual([13, []]);
    expect(readFileSync(path.join(folder, "Tasks", "T-5 Count the spoons.md"), "utf8")).toMatch(
      /status: accepted[^]*There are twelve[^]*decided: approve/,
    );
    expect((await expectRefusal(written("notes", "markdown", true))).detail).toContain("not an empty folder");
  });

  test("takes the place of no other file", async () => {
    const { app, written } = await withSensitiveWork();
    writeFiles(app.folder, { "thesis.txt": "Mine" });
    for (const name of ["thesis.txt", "home/ledger.db", "home", "thesis.txt/below"])
      expect(await getRefusalCode(written(name, "jsonl", false))).toBe("invalid_input");
    expect(readFileSync(path.join(app.folder, "thesis.txt"), "utf8")).toBe("Mine");
  });
});

test.each(["full", "redacted", "csv"])(
  "a %s export replaces an earlier one only when told to, and no other file",
  async (form) => {
    const { owner, folder } = await openTestApp();
    const [file, other] = [path.join(folder, "export"), path.join(folder, "letter")];
    await owner("exportLedger", { path: file });
    const earlier = readFileSync(file, "utf8");
    await owner("createTask", { title: "Later" });
    expect((await expectRefusal(owner("exportLedger", { path: file, form }))).facts).toEqual({
      replaceable: true,
    });
    expect(readFileSync(file, "utf8")).toBe(earlier);
    await owner("exportLedger", { path: file, form, replace: true });
    expect(readFileSync(file, "utf8")).toContain("Later");

    writeFileSync(other, "Dear Ida");
    expect(await getRefusalCode(owner("exportLedger", { path: other, form, replace: true }))).toBe(
      "invalid_input",
    );
    expect(readFileSync(other, "utf8")).toBe("Dear Ida");
  },
);

test("a file with sensitive work in it is not written where agents could have it read", async () => {
  const { owner, vault } = await openTestApp({ notes: {} });
  const file = path.join(vault, "export");
  for (const form of ["full", "csv"])
    expect((await expectRefusal(owner("exportLedger", { path: file, form }))).detail).toContain(
      "agents or intake",
    );
  expect(existsSync(file)).toBe(false);
  await owner("exportLedger", { path: file, form: "redacted" });
});
