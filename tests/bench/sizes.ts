import { SETTINGS_PAGES } from "@/components/settings/pages";
import { operations } from "@/lib/contracts/operations";
import { WEEKLY_REVIEW_STEPS } from "@/lib/domain/agenda/weekly-review";
import type { OperationCaller, TourContext } from "../support/tour/context";
import { EVERYDAY_TOUR_STEPS, FULL_SCAN_TOUR_STEPS, READS_WITHOUT_INPUT } from "../support/tour/tour";
import type { Bench } from "./homes";
import { atMost, callerAt, median, type Part, printTable, send } from "./measure";
import { pathOf, word } from "./notes";
import { startWork } from "./requests";

const TARGET = 1.5;
const READ_ROUNDS = 41;
const LAPS = 21;

/** The tour reads these too, but where little has been filed. */
const READS: [string, object?][] = [
  ...READS_WITHOUT_INPUT.map((name): [string] => [name]),
  ...operations.listAgenda.input.shape.view.options.map((view): [string, object] => ["listAgenda", { view }]),
  ...WEEKLY_REVIEW_STEPS.map((step): [string, object] => ["getWeeklyReview", { step }]),
  ...[
    { status: "ready", order: "recent" },
    { status: "accepted,closed", order: "recent" },
    { domain: "life" },
    { priority: "P1" },
    { q: word(7001) },
  ].map((filter): [string, object] => ["listTasks", filter]),
  ["listCases", { lane: "done" }],
  ["listEvents", { order: "recent" }],
  ["listRuns", { id: "worker" }],
  ["listNotes", { q: word(150) }],
  ["search", { q: word(7001) }],
  ["search", { q: "sort" }],
  ["getTask", { id: "T-5061" }],
  ["getCase", { id: "C-254" }],
  ["getPacket", { id: "T-5055" }],
  ["getNote", { path: pathOf(2999) }],
  ["getWeek", { week: "current" }],
];

const PAGES = [
  ...["", "board", "board?view=tasks", "review", "leases", "inbox", "week", "week/review", "vault"],
  ...[`vault/${encodeURI(pathOf(2999))}`, "t/T-5061", "c/C-254", "activity", "metrics", "access"],
  ...["reference", "welcome", "sign-in", ...Object.keys(SETTINGS_PAGES).map((page) => `settings/${page}`)],
].map((page) => `/${page}`);

/** A server whose every answer is timed under a name. */
async function timedAt(server: Bench) {
  await startWork(server);
  const times = new Map<string, number[]>();
  const timed = async (name: string, job: () => Promise<unknown>) => {
    const start = performance.now();
    const answer = await job();
    times.set(name, [...(times.get(name) ?? []), performance.now() - start]);
    return answer;
  };
  const as = (who: { headers: Record<string, string> }): OperationCaller => {
    const call = callerAt(server.url, who);
    return (name, input) => timed(`tour: ${name}`, () => call(name, input));
  };
  const person = await server.signIn();
  const place: TourContext = {
    ...server,
    owner: as(person),
    nobody: as({ headers: {} }),
    withToken: (token) => as(server.withToken(token)),
    signIn: async (name) => as(await server.signIn(name)),
  };
  const [owner, agent] = [callerAt(server.url, person), callerAt(server.url, await server.agent("Reader"))];
  const reads = [
    ...READS.map(([name, input]) => () => {
      const label = `${name} ${Object.values(input ?? {}).join(" ")}`.trim();
      return timed(label, () => owner(name, input));
    }),
    ...["listTasks", "listEvents", "getCatchUp"].map(
      (name) => () => timed(`${name}, by an agent`, () => agent(name)),
    ),
    ...PAGES.map((page) => () => timed(page, () => send(server.url + page, "GET", person.headers))),
  ];
  return { server, place, reads, times };
}

/** Every route and page, asked of each size in turn. */
export const benchSizes: Part = async ({ homes }) => {
  const both = [
    await timedAt(await homes.serve("usual")),
    await timedAt(await homes.serve("large")),
  ] as const;
  for (let round = 0; round < READ_ROUNDS; round++)
    for (const at of both[0].reads.keys()) for (const { reads } of both) await reads[at]!();
  for (let lap = 0; lap < LAPS; lap++)
    for (const leg of EVERYDAY_TOUR_STEPS) for (const { place } of both) await leg(place, lap);
  for (const leg of FULL_SCAN_TOUR_STEPS) for (const { place } of both) await leg(place, 0);

  const [usual, large] = both;
  const untimed = Object.keys(operations).filter(
    (name) => !usual.times.has(name) && !usual.times.has(`tour: ${name}`),
  );
  if (untimed.length > 0) throw new Error(`The tour leaves out ${untimed.join(", ")}.`);
  const rows = [...usual.times]
    .map(([name, all]) => [name, median(all), median(large.times.get(name)!)] as const)
    .sort((a, b) => b[2] / b[1] - a[2] / a[1]);
  printTable(`${usual.server.events} and ${large.server.events} events`, [
    ["", "usual ms", "large ms", "ratio"],
    ...rows.map(([name, few, many]) => [name, few, many, ...atMost(TARGET, many / few)]),
  ]);
  console.log(
    `${rows.filter(([, few, many]) => many / few <= TARGET).length} of ${rows.length} meet the target.`,
  );
  for (const { server } of both) await server.stop();
};
