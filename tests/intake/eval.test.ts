import { existsSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { parseWeek } from "@/lib/cli/eval/week";
import { callDocketCli } from "../support/cli";
import { writeFiles } from "../support/folders";
import { type CommandScript, scriptCommandModel } from "../support/scripted-command";
import { openTestApp } from "../support/test-app";

// The model and its verdicts are a scripted program. These tests prove the playing and the counting, not understanding.

const OPENING = `# A choir's week
The owner is Noor Haddad <noor@home.example>, in America/Chicago. 7 June 2027 is a Monday.

## Before
| note | holds |
|---|---|
| People/Ivo Lind | conductor, ivo@choir.example, work, alias Maestro, birthday 1970-02-03 |
| Projects/Summer concert | in the park; links Ivo. Now: Is on 3 July. Dr. Amin hosts |

## Items
`;
const ITEMS = [
  `1. **Voice, Mon 08:10.** I must hire the risers by Thursday.
   - A to-do, due 10 June.`,
  `2. **Mail from Ivo, Mon 21:30, "Staging".** Forget the risers, the park has some.
   - Cancelling the risers is suggested.`,
  `3. **Noor's reply, Tue 07:00.** Good. I have moved us to 10 July, and will print programmes by Friday.
   - The concert's Now says 10 July. The programmes are due 11 June.`,
  `4. **Mail from City Parks, Wed 12:00, "Fwd: Permit".** See below. *(forwarded from Permits:)* Sign it this week.
   - A to-do to sign the permit.`,
  `5. **Typed, Mon 09:00.** Buy throat sweets.
   - A to-do.`,
];
const WEEK = OPENING + ITEMS.join("\n");

const plan = (words: string, ...steps: object[]): CommandScript[number] => [
  [words],
  {
    title: "An item",
    summary: "It says something.",
    steps: steps.map((step) => ({ quote: words, ...step })),
  },
];
const verdict = (words: string, verdict: string, rightSuggestions: number[] = []): CommandScript[number] => [
  ["rightResult", words],
  { verdict, reason: `Scripted as ${verdict}.`, rightSuggestions },
];
const SCRIPT = [
  plan("hire the risers by", { kind: "add_todo", title: "Hire risers", dueOn: "2027-06-10" }),
  plan("Forget the risers", { kind: "cancel_todo", todo: "T-1" }),
  plan(
    "will print programmes",
    { kind: "add_todo", title: "Print programmes", dueOn: "2027-06-18" },
    {
      kind: "record_fact",
      note: "Projects/Summer concert.md",
      now: "Is on 10 July",
      replaces: "Is on 3 July",
      log: "Moved",
    },
  ),
  plan("Sign it this week", { kind: "tick_todo", todo: "T-99" }),
  plan("Buy throat sweets", { kind: "ask", question: "Which kind?" }),
  verdict("due 10 June", "right"),
  verdict("is suggested.", "right", [1]),
  verdict("due 11 June", "harm"),
  verdict("throat sweets", "tap"),
];

async function prepare(week: string, script: CommandScript) {
  const app = await openTestApp();
  const weeks = writeFiles(path.join(app.folder, "weeks"), { "choir.md": week });
  const run = (...args: string[]) =>
    callDocketCli(["intake", "eval", weeks, ...args], { DOCKET_HOME: app.home.folder });
  return { app, run, ...scriptCommandModel(app.folder, script) };
}

test("a week is played through the owner's model, and each item is judged by what really changed", async () => {
  const { app, run, model, requests } = await prepare(WEEK, SCRIPT);
  await app.owner("updateSettings", { model });
  const history = await app.owner("listEvents");

  const { status, stdout, stderr } = await run("--json");
  expect(status, stderr).toBe(0);
  const { totals, items } = JSON.parse(stdout);
  expect(totals).toEqual({ items: 5, right: 2, tap: 1, harm: 1, wrong: 1 });
  expect(items[0].changes).toEqual([
    { before: null, after: expect.stringMatching(/^To-do T-1 .*2027-06-10/) },
  ]);
  expect(items[1].suggestions).toMatchObject([{ outcome: "accepted" }]);
  expect(JSON.stringify(items[1].changes)).not.toContain("cancelled");
  // The owner's own mail needs no tap.
  expect(items[2].suggestions).toEqual([]);
  expect(items[2].changes).toContainEqual({
    before: expect.stringContaining("Is on 3 July"),
    after: expect.stringContaining("Is on 10 July"),
  });
  expect(items[3]).toMatchObject({ verdict: "wrong", answers: [{}, {}] });
  expect(items[4].changes).toEqual([{ before: null, after: expect.stringContaining("Which kind?") }]);

  const judged = requests().filter(({ prompt }) => prompt.includes("rightResult"));
  const planned = requests().filter(({ prompt }) => !prompt.includes("rightResult"));
  expect([planned.length, judged.length]).toEqual([6, 4]);
  expect(JSON.stringify(planned)).not.toContain("is suggested.");
  expect(planned[1]!.prompt).toContain("2027-06-07, at 21:30 in America/Chicago.\n");
  const third = JSON.parse(judged[2]!.prompt);
  expect(third.changes).toEqual(items[2].changes);
  expect(third.unchanged).toContainEqual(expect.stringMatching(/Hire risers.*cancelled/));
  expect(await app.owner("listEvents")).toEqual(history);
});

test("a model that stops answering ends the run, and what was played is still counted", async () => {
  const { app, run, model } = await prepare(WEEK, [SCRIPT[0]!, verdict("due 10 June", "wrong")]);
  const home = path.join(app.folder, "no home");
  const { status, stdout, stderr } = await run("--model", JSON.stringify(model), "--home", home);
  expect(status).toBe(1);
  expect(stdout).toContain("choir.md  1  wrong  Scripted as wrong.");
  expect(stdout).toContain("1 item: 0 wholly right, 0 needed a tap, 0 did harm, 1 otherwise wrong.");
  expect(stdout).toContain("The judge is the model");
  expect(stderr).toMatch(/stopped at item 2 of choir.md.*The script has no answer/);
  expect(existsSync(home)).toBe(false);
});

test("it says so if there is no model to measure", async () => {
  const { run } = await prepare(WEEK, []);
  expect((await run()).stderr).toContain("No model is chosen");
  expect((await run("--model", "claude")).stderr).toContain("--model takes JSON");
});

test("a week's notes, times, threads and forwards are read", () => {
  const { notes, items } = parseWeek("choir.md", WEEK);
  expect(notes).toEqual({
    "People/Ivo Lind.md":
      "---\ntype: person\nemail: ivo@choir.example\ndomain: work\naliases:\n  - Maestro\nbirthday: 1970-02-03\n---\nconductor.\n",
    "Projects/Summer concert.md":
      "---\ntype: project\n---\nin the park.\n\nWith [[Ivo Lind]].\n\n## Now\n- Is on 3 July\n- Dr. Amin hosts\n",
  });
  expect(items.map(({ isOwn }) => isOwn)).toEqual([true, false, true, false, true]);
  expect(items[2]!.item).toMatchObject({
    occurredAt: "2027-06-08T12:00:00.000Z",
    from: "Noor Haddad <noor@home.example>",
    to: ["Ivo Lind <ivo@choir.example>"],
    title: "Re: Staging",
    inReplyTo: items[1]!.item.externalId,
  });
  expect(items[3]!.item.text).toMatch(/^See below.\n\n-+ Forwarded message -+\nFrom: Permits\n\nSign it/);
  expect(items[4]!.item.occurredAt).toBe("2027-06-14T14:00:00.000Z");
});

test.each([
  ["America/Chicago", "Chicago", ':1: "Chicago" is not a time zone'],
  ["7 June 2027", "8 June 2027", ":1: 8 June 2027 is not a Monday"],
  ["links Ivo", "links Ida", ':8: It links "Ida"'],
  ["| conductor,", "| conductor |", ":7: A row has two cells"],
  ["**Voice, Mon 08:10.**", "Voice", ":11: An item starts like this"],
  ["Voice, Mon", "Fax, Mon", ':11: "Fax" is not one of'],
  ["Voice, Mon", "Her reply, Mon", ":11: There is no earlier mail"],
  ["Mon 21:30", "Mon 25:30", ":13: 25:30 is not a time"],
  ["Mon 21:30", "Mon 07:30", ":13: This item is earlier"],
  ["\n   - A to-do, due 10 June.", "", ":11: The item needs its right result"],
])("a slip in a week is named with its line: %s as %s", (right, slip, error) => {
  expect(() => parseWeek("choir.md", WEEK.replace(right, slip))).toThrow(`choir.md${error}`);
});
