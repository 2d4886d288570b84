import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { WEEKDAYS } from "@/lib/domain/agenda/days";
import { addDays } from "@/lib/domain/agenda/time";
import { writeFiles } from "../support/folders";
import { serve } from "../support/server";
import { READY, REPORT } from "../support/work";
import { medians, printTable, send } from "./measure";
import { type Dates, pathOf, word, writeNotes } from "./notes";
import { openToFill } from "./seed";

const TASKS = 10_000;
const NOTES = 30_000;
const ROUNDS = 150;
const TARGET = 25;
/** The ledger's history is this long, and the owner last looked near its end. */
const HISTORY_DAYS = 730;
const UNSEEN_TASKS = 40;

const TODAY = new Date().toISOString().slice(0, 10);

/** Spreads numbers evenly over the days from `first` to `last`, counted from today. */
const dayFor = (n: number, first: number, last: number) =>
  addDays(TODAY, first + ((n * 7919) % (last - first + 1)));

/** Every note has an open checkbox, due within a year either way. 600 have a birthday, and 300 are tasks. */
const datesOf: Dates = (note) => ({
  dueOn: dayFor(note, -365, 365),
  ...(note % 50 === 0 && { properties: `birthday: 1984${dayFor(note / 50, 0, 364).slice(4)}\n` }),
  ...(note % 100 === 1 && { type: "task", properties: `due: ${dayFor(note, -30, 90)}\n` }),
});

const REPEATS = [
  { unit: "week", missed: "lapse" },
  { unit: "month" },
  { unit: "day", every: 10, from: "completion" },
  { unit: "year" },
];

/** Of each hundred tasks, the first twenty are open to-dos. */
function openTodo(n: number) {
  const place = n % 100;
  if (place < 8)
    return { dueOn: dayFor(n, -20, 180), dueKind: place === 0 ? "hard" : "soft", leadDays: place * 2 };
  if (place < 11) return { plannedOn: dayFor(n, 0, 28), estimateMinutes: 30, context: "home" };
  if (place < 13) return { repeat: REPEATS[(place + Math.floor(n / 100)) % 4], dueOn: dayFor(n, -3, 27) };
  return { someday: place < 16 };
}

/** Two years of work, made in order: 20% open to-dos, 30% ticked ones, and 50% agents' tasks, most of them accepted. */
async function seedLife(home: string): Promise<void> {
  const start = Date.now() - HISTORY_DAYS * 86_400_000;
  let now = start;
  const { runtime, docket, owner, worker, reviewer } = await openToFill(home, () =>
    new Date(now).toISOString(),
  );
  const freeHours = Object.fromEntries(WEEKDAYS.map((day) => [day, 8]));
  await docket("updateSettings", { timeZone: "UTC", reviewDay: "fri", capacity: true, freeHours });

  let caseId;
  for (let n = 0; n < TASKS; n++) {
    now = start + Math.floor((n / TASKS) * HISTORY_DAYS * 86_400_000);
    const place = n % 100;
    if (n % 20 === 0) {
      const dueOn = n % 200 === 0 ? dayFor(n, -10, 120) : null;
      caseId = (
        await docket("createCase", { title: `Case ${n / 20}`, domain: n % 60 ? "work" : "life", dueOn })
      ).id;
    }
    if (n === TASKS - UNSEEN_TASKS) await owner("markSeen");
    const card = { title: `Sort the ${word(n)}`, caseId, priority: `P${n % 4}` };
    if (place < 50) {
      const { id } = await docket("createTask", { ...card, ...(place < 20 && openTodo(n)) });
      if (place >= 20) await owner("completeTask", { id });
      else if (place >= 18)
        await owner("moveTask", { id, to: "waiting", wait: { on: "an answer", chaseOn: dayFor(n, -5, 30) } });
      continue;
    }
    const task = await docket("createTask", { ...READY, ...card });
    if (place < 55) continue;
    const { id } = await worker("claimTask", { id: task.id });
    const submission = await worker("submit", { id, ...REPORT });
    if (n < TASKS - 20)
      await reviewer("reviewSubmission", {
        id: submission.id,
        decision: "approve",
        evidenceIds: [submission.evidence[0].id],
      });
  }

  for (let n = 0; n < 300; n++) {
    const when =
      n < 30
        ? { on: dayFor(n, -365, 0), repeat: { unit: n % 2 ? "week" : "month" } }
        : { on: dayFor(n, -180, 180) };
    const kind = n < 5 ? "commitment" : "appointment";
    await docket("addAppointment", {
      title: `Meet ${word(n)}`,
      kind,
      at: `1${n % 8}:00`,
      minutes: 60,
      ...when,
    });
  }
  for (let n = 0; n < 30; n++)
    await docket("fileItem", {
      item: {
        channel: "voice",
        text: n % 3 ? `I need to order the ${word(n)} tomorrow.` : `Hmm, ${word(n)}.`,
      },
    });
  await runtime.close();
}

export async function benchCatchUp(folder: string, floorUrl: string): Promise<void> {
  const [vault, home] = [path.join(folder, "dated-vault"), path.join(folder, "dated-home")];
  writeNotes(vault, NOTES, datesOf);
  writeFiles(
    vault,
    Object.fromEntries(Array.from({ length: 20 }, (_, n) => [`Inbox/${word(n)}.md`, word(n)])),
  );
  await seedLife(home);

  const server = await serve(["--home", home, "--vault", vault]);
  const call = (method: string, route: string, body?: object) =>
    send(`${server.url}/api/v1${route}`, method, server.key.headers, body);
  const get = (route: string) => () => call("GET", route);
  try {
    while ((await call("GET", "/vault")).state !== "ready") await sleep(500);
    for (let note = 7; note < NOTES; note += 300) {
      const { taskLines } = await call("GET", `/notes?path=${encodeURIComponent(pathOf(note))}`);
      await call("POST", "/vault/tracked-lines", { path: pathOf(note), line: taskLines[0].line });
    }

    const { groups, since, partial } = await call("GET", "/catch-up");
    if (partial || since.items.length === 0) throw new Error("The catch-up is not whole.");
    const times = await medians(
      {
        "empty route handler": () => send(floorUrl, "GET", server.key.headers),
        [`catch-up (target: at most ${TARGET} x)`]: get("/catch-up"),
        week: get("/weeks/current"),
        briefing: get("/briefing"),
      },
      ROUNDS,
    );
    printTable(`${TASKS.toLocaleString("en")} tasks and ${NOTES.toLocaleString("en")} notes`, [
      ["", "median ms", "x empty"],
      ...Object.entries(times).map(([name, ms]) => [name, ms, ms / times["empty route handler"]!]),
    ]);
    console.log(`Groups: ${groups.map(({ key, count }: any) => `${key} ${count}`).join(", ")}`);
    console.log(
      `Since the last look: ${since.runs} runs, ${since.submissions} submissions, ${since.filed} filed`,
    );
  } finally {
    await server.stop();
  }
}
