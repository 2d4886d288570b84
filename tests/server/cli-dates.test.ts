import { expect, test } from "vitest";
import { callDocketCli } from "../support/cli";
import { useSharedServer } from "../support/shared-server";
import { expectOk } from "../support/server";

// The server's clock is the real one, so every day here is spelt out and long past or far off.

const server = useSharedServer();
const run = (...args: string[]) => callDocketCli(args, { DOCKET_HOME: server.home });
const json = async (...args: string[]) => JSON.parse((await run(...args, "--json")).stdout);
const total = async () => (await expectOk(server.key("GET", "/tasks"))).total;

test("add reads plain words, shows how, and lets an option or --plain overrule them", async () => {
  const line = "Call Sam 5 March 2900 #life !1 @phone 15m";
  expect((await run("add", line, "--dry-run")).stdout).toMatch(
    /^Would add: Call Sam\n {2}5 March 2900 +Due Fri 5 Mar 2900\n/,
  );
  expect(await total()).toBe(0);
  expect(await json("add", ...line.split(" "), "--priority", "P3")).toMatchObject({
    title: "Call Sam",
    dueOn: "2900-03-05",
    domain: "life",
    priority: "P3",
    context: "phone",
    estimateMinutes: 15,
  });
  expect(await json("add", line, "--plain")).toMatchObject({ title: line, dueOn: null });
});

test("add says how it read a doubtful date, and refuses an impossible one", async () => {
  await expectOk(server.key("PATCH", "/settings", { timeZone: "America/Chicago" }));
  const { stdout, stderr } = await run("add", "Pay 4/5/2900", "--json");
  expect([JSON.parse(stdout).dueOn, stderr]).toEqual([
    "2900-04-05",
    expect.stringContaining("could also be Tue 4 May 2900"),
  ]);
  const before = await total();
  expect(await run("add", "Pay 31 April")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("There is no 31 April."),
  });
  expect(await total()).toBe(before);
});

test("done and skip move a repeat on, and briefing shows its days", async () => {
  const { ref } = await json("add", "Rent every month from 31 Jan 2800");
  expect((await run("done", ref)).stdout).toMatch(/2800-02-29|29 Feb 2800/);
  expect((await json("skip", ref)).dueOn).toBe("2800-03-31");
  expect((await run("briefing", "--on", "2800-03-30")).stdout).toBe(
    `Thu 30 Mar 2800: nothing\n\nFri 31 Mar 2800 (1)\n  ${ref}  Rent: Due\n\nSat 1 Apr 2800: nothing\n\nSun 2 Apr 2800: nothing\n`,
  );
  expect(await run("skip", "T-1")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("does not repeat"),
  });
});

test("catchup greets a wall of overdue work and tidies, but not when it previews a day", async () => {
  for (let n = 0; n < 11; n++)
    await expectOk(
      server.key("POST", "/tasks", {
        title: `Late ${n}`,
        dueOn: "2020-01-01",
        plannedOn: "2020-01-01",
        priority: n < 2 ? "P1" : "P2",
      }),
    );
  expect((await run("catchup", "--on", "2020-01-01")).stdout).toMatch(/^Today \(11\)\n/);
  expect((await expectOk(server.key("GET", "/batches"))).total).toBe(0);
  const { stdout } = await run("catchup");
  expect(stdout).toMatch(/^Welcome back\. 2 things need you now, and 9 can wait\.\n\nPast their date \(11\)/);
  expect(stdout).toContain("Docket tidied 11 things");
});
