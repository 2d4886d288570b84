import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { SENSITIVITIES } from "@/lib/domain/authority/sensitivity";
import { createRuntime } from "@/lib/runtime/create-runtime";
import { filesIn } from "@/lib/runtime/files";
import { homeAt } from "@/lib/runtime/home";
import { type ExportAsked, exportLedger } from "@/lib/runtime/keeping/export";
import { restore } from "@/lib/runtime/keeping/restore";
import { openDesk, refusal, refusedAs } from "../support/desk";
import { writeFiles } from "../support/folders";
import { fillEveryTable, NOTES_OF_FULL_LEDGER, tablesIn } from "../support/full-ledger";
import { FULL, restoring } from "../support/keeping";
import { ready, review, work } from "../support/work";

describe("an export", () => {
  test("restored into an empty home gives every row, and the same export again, and has no credential", async () => {
    const desk = await openDesk({ notes: NOTES_OF_FULL_LEDGER });
    await fillEveryTable(desk);
    const [first, second] = ["a", "b"].map((name) => path.join(desk.folder, name)) as [string, string];
    await exportLedger(desk.home, first, FULL);
    const text = readFileSync(first, "utf8");
    // As an editor on Windows would save it.
    writeFileSync(first, `\uFEFF${text.replaceAll("\n", "\r\n")}\r\n`);
    const home = homeAt(path.join(desk.folder, "new home"));
    expect(await restore(home, first, { now: desk.now() })).toMatchObject({
      kind: "export",
      setAside: null,
      problems: [],
    });
    await createRuntime({ home, origin: () => "", clock: desk.now }).close();
    await exportLedger(home, second, FULL);
    expect(readFileSync(second, "utf8")).toBe(text);

    const kept = (file: string) => {
      const {
        credentials: _,
        idempotency_keys: __,
        sources: ___,
        card_counts,
        note_links,
        sqlite_sequence,
        ...rest
      } = tablesIn(file);
      const unordered = [card_counts!.filter(({ count }) => count !== 0), note_links!, sqlite_sequence!];
      return [rest, unordered.map((rows) => new Set(rows))];
    };
    expect(kept(home.ledger)).toEqual(kept(desk.home.ledger));
    expect(text).toContain('"type":"file"');
    expect(
      tablesIn(desk.home.ledger).credentials!.filter(({ secret_digest }) =>
        text.includes(secret_digest as string),
      ),
    ).toEqual([]);
  });

  async function withSensitiveWork() {
    const desk = await openDesk();
    const { id: caseId } = await desk.owner("createCase", {
      title: "Home (and #garden)",
      noteRefs: [{ path: "Marker/Scan.md" }],
    });
    const dependsOn = [];
    for (const sensitivity of SENSITIVITIES.slice(1))
      dependsOn.push(
        (await desk.owner("createTask", { title: `Marker ${sensitivity}`, sensitivity, caseId })).id,
      );
    await desk.owner("createTask", {
      title: '=HYPERLINK("x")',
      summary: '@SUM(1)\nand, "more"',
      tags: ["+1"],
      caseId,
      dependsOn,
    });
    await review(desk.owner, await work(await desk.agent("Ant"), await ready(desk.owner)));
    const written = async (name: string, as: ExportAsked["as"], redacted: boolean) =>
      (await exportLedger(desk.home, path.join(desk.folder, name), { as, redacted })).path;
    return { desk, written };
  }

  test("that is redacted gives private work by its ref, counts restricted work, and says nothing of the rest", async () => {
    const { desk, written } = await withSensitiveWork();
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
      ...filesIn(await written("notes", "markdown", true)),
    ];
    expect(files.map((one) => path.basename(one) + readFileSync(one, "utf8")).join()).not.toMatch(
      /Marker|T-[23]\b/,
    );
    expect((await refusal(restoring(desk, file))).detail).toContain("redacted");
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
    const links = filesIn(folder).flatMap((file) =>
      [...readFileSync(file, "utf8").matchAll(/\]\(([^)]+\.md)\)/g)].map(([, target]) =>
        path.resolve(path.dirname(file), decodeURIComponent(target!)),
      ),
    );
    expect([links.length, links.filter((target) => !existsSync(target))]).toEqual([13, []]);
    expect(readFileSync(path.join(folder, "Tasks", "T-5 Count the spoons.md"), "utf8")).toMatch(
      /status: accepted[^]*There are twelve[^]*decided: approve/,
    );
    expect((await refusal(written("notes", "markdown", true))).detail).toContain("not an empty folder");
  });

  test("replaces an earlier one, and no other file", async () => {
    const { desk, written } = await withSensitiveWork();
    for (const name of ["a.jsonl", "a.jsonl"]) await written(name, "jsonl", false);
    writeFiles(desk.folder, { "thesis.txt": "Mine" });
    for (const name of ["thesis.txt", "home/ledger.db", "home", "thesis.txt/below"])
      expect(await refusedAs(written(name, "jsonl", false))).toBe("invalid_input");
    expect(readFileSync(path.join(desk.folder, "thesis.txt"), "utf8")).toBe("Mine");
  });
});
