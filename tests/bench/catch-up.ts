import path from "node:path";
import { writeVault } from "./life";
import { atMost, callerAt, medians, type Part, printTable, send } from "./measure";
import { pathOf } from "./notes";

const NOTES = 30_000;
const ROUNDS = 150;
const TARGET = 25;

/** The usual ledger, with ten times the usual vault and all of its checkboxes due within a year. */
export const benchCatchUp: Part = async ({ folder, homes, startFloor }) => {
  const vault = path.join(folder, "dated-vault");
  writeVault(vault, { notes: NOTES, years: 1 });
  const [server, floor] = [await homes.serve("usual", vault), await startFloor()];
  const call = callerAt(server.url, server.key);
  for (let note = 7; note < NOTES; note += 300) {
    const { taskLines } = await call("getNote", { path: pathOf(note) });
    await call("trackLine", { path: pathOf(note), line: taskLines[0].line });
  }

  const { groups, since, partial } = await call("getCatchUp");
  if (partial || since.items.length === 0) throw new Error("The catch-up is not whole.");
  const { empty, ...times } = await medians(
    {
      empty: () => send(floor.read, "GET", server.key.headers),
      "catch-up": () => call("getCatchUp"),
      week: () => call("getWeek", { week: "current" }),
      briefing: () => call("getBriefing"),
    },
    ROUNDS,
  );
  printTable("The catch-up, with 10,000 tasks and 30,000 notes", [
    ["", "median ms", "x floor"],
    ["the read floor", empty!],
    ...Object.entries(times).map(([name, ms]) => [name, ms, ...atMost(TARGET, ms / empty!)]),
  ]);
  console.log(`Groups: ${groups.map(({ key, count }: any) => `${key} ${count}`).join(", ")}`);
  await Promise.all([server.stop(), floor.stop()]);
};
