import path from "node:path";
import { expect, test } from "vitest";
import { lines } from "../imports/support";
import { callDocketCli } from "../support/cli";
import { writeFiles } from "../support/folders";
import { useSharedServer } from "../support/shared-server";
import { expectOk } from "../support/server";

const server = useSharedServer();
const run = (...args: string[]) => callDocketCli(["import", ...args], { DOCKET_HOME: server.home });
const total = async () => (await expectOk(server.key("GET", "/tasks"))).total;
const file = (name: string, text: string) =>
  path.join(writeFiles(path.dirname(server.vault), { [name]: text }), name);

test("import previews, applies with progress, and adds nothing the second time", async () => {
  const sheet = file("jars.csv", lines("Title", ...Array.from({ length: 300 }, (_, n) => `Label jar ${n}`)));
  const before = await total();
  expect((await run("csv", sheet)).stdout).toMatch(
    /Label jar 0[^]*300 would be imported[^]*Nothing was changed/,
  );
  expect(await total()).toBe(before);
  expect(await run("csv", sheet, "--apply")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Undo it in Activity"),
    stderr: expect.stringContaining("Imported 250 of 300"),
  });
  expect(JSON.parse((await run("csv", sheet, "--apply", "--json")).stdout)).toMatchObject({
    found: 300,
    imported: 0,
  });
  expect(await total()).toBe(before + 300);
});

test("with nobody to ask about a date, it names the option", async () => {
  const sheet = file("due.csv", lines("Title,Due", "Sweep,03/04/2027"));
  expect(await run("csv", sheet)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("with --date-order"),
  });
  expect((await run("csv", sheet, "--date-order", "dmy")).stdout).toContain("2027-04-03");
});

test("a half-broken file fails, and imports nothing without --partial", async () => {
  const issues = file("issues.jsonl", `${lines({ id: "b-1", title: "Paint" })}{"id":`);
  const before = await total();
  for (const flags of [[], ["--apply"]])
    expect(await run("beads", issues, ...flags)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/is damaged at line 2[^]*with --partial/),
    });
  expect(await total()).toBe(before);
  expect((await run("beads", issues, "--apply", "--partial")).status).toBe(0);
  expect(await total()).toBe(before + 1);
});
