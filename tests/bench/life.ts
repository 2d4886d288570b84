import { WEEKDAYS } from "@/lib/domain/agenda/days";
import { addDays } from "@/lib/domain/agenda/time";
import { writeFiles } from "../support/folders";
import { TOUR_NOTES } from "../support/tour/context";
import { READY_TASK_INPUT, SAMPLE_SUBMISSION } from "../support/work";
import { type Dates, pathOf, word, writeNotes } from "./notes";
import { openToFill } from "./seed";

export interface Size {
  tasks: number;
  notes: number;
  /** How long they took to gather. */
  years: number;
  /** Finished work is all ticked to-dos, without the runs and reviews that take most of the time to make. */
  withoutRuns?: boolean;
}

const YEAR_MS = 365 * 86_400_000;
const HEARTBEATS = 13;
/** The owner reads the catch-up about weekly, and last did so a day or two ago. */
const TASKS_A_VISIT = 200;
const UNSEEN_TASKS = 40;
const REPEATS = [
  { unit: "week", missed: "lapse" },
  { unit: "month" },
  { unit: "day", every: 10, from: "completion" },
  { unit: "year" },
];

const TODAY = new Date().toISOString().slice(0, 10);

/** Spreads numbers evenly over the days from `first` to `last`, counted from today. */
const dayFor = (n: number, first: number, last: number) =>
  addDays(TODAY, first + ((n * 7919) % (last - first + 1)));

/** Each note has a checkbox due around the year in which it was written, and nobody ever ticks it. */
export function writeVault(vault: string, { notes, years }: Omit<Size, "tasks">): void {
  const datesOf: Dates = (note) => {
    const back = -365 * Math.floor((note / notes) * years);
    return {
      dueOn: dayFor(note, back - 365, back === 0 ? 365 : back - 1),
      ...(note % 50 === 0 && { properties: `birthday: 1984${dayFor(note / 50, 0, 364).slice(4)}\n` }),
      ...(note % 100 === 1 && { type: "task", properties: `due: ${dayFor(note, back - 30, back + 90)}\n` }),
    };
  };
  writeNotes(vault, notes, datesOf);
  const inbox = Array.from({ length: notes / 300 }, (_, n) => [`Inbox/${word(n)}.md`, word(n)]);
  writeFiles(vault, { ...TOUR_NOTES, ...Object.fromEntries(inbox) });
}

/** The first fifteen places of each hundred. */
function datedTodo(n: number) {
  const place = n % 100;
  if (place < 8)
    return { dueOn: dayFor(n, -20, 180), dueKind: place === 0 ? "hard" : "soft", leadDays: place * 2 };
  if (place < 11) return { plannedOn: dayFor(n, 0, 28), estimateMinutes: 30, context: "home" };
  if (place < 13) return { repeat: REPEATS[(place + Math.floor(n / 100)) % 4], dueOn: dayFor(n, -3, 27) };
  return {};
}

/**
 * Fills a home in order, through the real operations, and gives the number of events.
 * Of each hundred tasks, 15 have a day and are open if the last year made them. 5 to-dos and 5 agents' tasks are never
 * started, 30 are ticked, and 45 are worked by an agent. Every year leaves some reviews and inbox items undecided.
 */
export async function seedLife(home: string, vault: string, size: Size): Promise<number> {
  const { tasks, notes, years, withoutRuns } = size;
  const start = Date.now() - years * YEAR_MS;
  let now = start;
  const { runtime, docket, owner, worker, reviewer } = await openToFill(home, () =>
    new Date(now).toISOString(),
  );
  const freeHours = Object.fromEntries(WEEKDAYS.map((day) => [day, 8]));
  const planning = { timeZone: "UTC", reviewDay: "fri", capacity: true, freeHours };
  const settings = await docket("updateSettings", { ...planning, vaultPath: vault });
  await runtime.ledger.host.vaultFor(settings)?.refresh([""]);

  const workOn = async (id: string, isReviewed: boolean) => {
    const claim = { id: (await worker("claimTask", { id })).id };
    for (let step = 1; step <= HEARTBEATS; step++)
      await worker("heartbeat", { ...claim, progress: `Step ${step}` });
    const submission = await worker("submit", { ...claim, ...SAMPLE_SUBMISSION });
    const evidenceIds = [submission.evidence[0].id];
    if (isReviewed)
      await reviewer("reviewSubmission", { id: submission.id, decision: "approve", evidenceIds });
  };

  let caseId;
  for (let n = 0; n < tasks; n++) {
    now = start + Math.floor((n / tasks) * years * YEAR_MS);
    const [place, isRecent] = [n % 100, n >= tasks - tasks / years];
    if (n % 20 === 0) {
      // Cases that hold open tasks stay open, and so do a few others.
      if (caseId && place !== 20 && place !== 60 && n % 500 !== 0)
        await owner("updateCase", { id: caseId, lane: "done" });
      const dueOn = isRecent && n % 200 === 0 ? dayFor(n, -10, 120) : null;
      const domain = n % 60 ? "work" : "life";
      caseId = (await docket("createCase", { title: `Case ${n / 20}`, domain, dueOn })).id;
    }
    if ((n + UNSEEN_TASKS) % TASKS_A_VISIT === 0) await owner("markSeen");

    const noteRefs = n % 7 === 0 ? [{ path: pathOf(n % notes) }] : [];
    const card = { title: `Sort the ${word(n)}`, caseId, priority: `P${n % 4}`, noteRefs };
    if (place >= 50 && !(withoutRuns && place >= 55)) {
      const { id } = await docket("createTask", { ...READY_TASK_INPUT, ...card });
      if (place >= 55) await workOn(id, n % 200 !== 59);
    } else if (place >= 15 && place < 20) await docket("createTask", { ...card, someday: place < 18 });
    else {
      const isOpen = place < 15 && isRecent;
      const { id } = await docket("createTask", { ...card, ...(isOpen && datedTodo(n)) });
      const wait = { on: "an answer", chaseOn: dayFor(n, -5, 30) };
      if (!isOpen) await owner("completeTask", { id });
      else if (place >= 13) await owner("moveTask", { id, to: "waiting", wait });
      if (place % 10 === 0) await owner("commentOnTask", { id, text: `Ask about the ${word(n + 1)}` });
    }

    if (n % 33 === 0) await docket("addAppointment", appointment(n, isRecent, now));
    if (n % 25 === 0) await docket("fileItem", { item: incoming(n, now) });
    if (n % 50 === 0) await owner("trackTime", { minutes: 30, caseId });
  }
  const { total } = await docket("listEvents", { limit: 1 });
  await docket("search", { q: word(1) });
  await runtime.ledger.runOutbox();
  await runtime.close();
  return total;
}

/** A tenth of the last year's repeat. */
function appointment(n: number, isRecent: boolean, now: number) {
  const repeats = isRecent && n % 330 === 0;
  return {
    title: `Meet ${word(n)}`,
    kind: repeats && n % 1980 === 0 ? "commitment" : "appointment",
    on: isRecent && !repeats ? dayFor(n, -180, 180) : new Date(now).toISOString().slice(0, 10),
    at: `1${n % 8}:00`,
    minutes: 60,
    ...(repeats && { repeat: { unit: n % 660 ? "week" : "month" } }),
  };
}

/** Mail that asks for nothing, and now and then a voice note that cannot be filed. */
function incoming(n: number, now: number) {
  if (n % 300 === 0) return { channel: "voice", text: `Hmm, ${word(n)}.` };
  const name = `${word(3000 + (n % 1000))} ${word(4000 + (n % 1000))}`;
  return {
    channel: "mail",
    externalId: `<${n}@bench.example>`,
    occurredAt: new Date(now).toISOString(),
    from: `${name} <${n % 1000}@bench.example>`,
    title: `The ${word(n)}`,
    text: "Thanks!",
  };
}
