import type { ApiClient } from "@/lib/client/client";
import { iteratePagedItems } from "@/lib/client/pages";
import type { Page } from "@/lib/contracts/fields";
import { addDays, type Day, isDay } from "@/lib/domain/agenda/time";
import { toTimeOfDay } from "@/lib/domain/agenda/time-of-day";
import { IDEA_STAGES } from "@/lib/domain/intake/message";
import { isInFolder } from "@/lib/domain/notes/resolve";
import { distinct, pick } from "@/lib/domain/values";
import { noteNameFromPath } from "@/lib/domain/work/note-ref";

/** Everything on the board and in the notes, in words. A thing keeps its key when it changes. */
export type State = Map<string, string>;

/** Something new has no `before`, and something that is gone has no `after`. */
export interface Change {
  before: string | null;
  after: string | null;
}

const APPOINTMENT_DAYS = { back: 30, ahead: 370 };

export function listChanges(before: State, after: State): Change[] {
  return distinct([...before.keys(), ...after.keys()])
    .map((key) => ({ before: before.get(key) ?? null, after: after.get(key) ?? null }))
    .filter((change) => change.before !== change.after);
}

export async function listAll<T>(read: (page: { limit: number }) => Promise<Page<T>>): Promise<T[]> {
  const all: T[] = [];
  for await (const item of iteratePagedItems(read)) all.push(item);
  return all;
}

/** Reads the state as the owner's screens do, so that it shows what was applied and not what was planned. */
export async function readState(owner: ApiClient, firstDay: Day): Promise<State> {
  const state: State = new Map();
  const add = (key: string, name: string, facts: Record<string, unknown>) => {
    const told = Object.entries(facts).filter(([, value]) =>
      Array.isArray(value) ? value.length > 0 : value,
    );
    state.set(key, `${name} ${JSON.stringify(Object.fromEntries(told))}`);
  };
  const { timeZone } = await owner("getSettings", {});
  const sources = (await owner("getVault", {})).folders?.sources ?? "";
  const namesOf = (refs: { path: string }[]) =>
    refs.flatMap(({ path }) => (isInFolder(path, sources) ? [] : noteNameFromPath(path)));

  for (const card of await listAll((page) => owner("listCases", page)))
    add(card.id, `Case ${card.ref}`, {
      ...pick(card, ["title", "lane", "domain", "dueOn"]),
      linked: namesOf(card.noteRefs),
    });
  for (const { id } of await listAll((page) => owner("listTasks", page))) {
    const task = await owner("getTask", { id });
    add(id, `${task.executionMode === "human_only" ? "To-do" : "Task for an agent"} ${task.ref}`, {
      ...pick(task, ["title", "status", "domain", "dueOn", "dueAt", "repeat", "owedTo", "summary"]),
      case: task.case?.title ?? "none",
      wait: task.wait && pick(task.wait, ["on", "who", "chaseOn"]),
      linked: namesOf(task.noteRefs),
    });
  }

  const range = {
    from: addDays(firstDay, -APPOINTMENT_DAYS.back),
    to: addDays(firstDay, APPOINTMENT_DAYS.ahead),
  };
  const occurrences = await listAll((page) =>
    owner("listAppointments", { ...range, kind: ["appointment"], ...page }),
  );
  for (const id of distinct(occurrences.map((one) => one.id))) {
    const appointment = await owner("getAppointment", { id });
    const starts = occurrences
      .filter((one) => one.id === id)
      .map(({ on, start }) => (isDay(start) ? on : `${on} ${toTimeOfDay(timeZone, start)}`));
    add(id, "Appointment", {
      ...pick(appointment, ["title", "lastOn", "minutes", "place", "people", "repeat", "skipped"]),
      starts: starts.slice(0, 8),
      case: appointment.case?.title ?? "none",
    });
  }

  for (const list of await listAll((page) => owner("listLists", page)))
    add(`${list.case.id} ${list.heading}`, "List", {
      title: list.heading,
      case: list.case.title,
      lines: list.lines.map(({ text, done }) => (done ? `${text} (ticked)` : text)),
    });
  for (const item of await listAll((page) =>
    owner("listInbox", { stage: ["unfiled", ...IDEA_STAGES], ...page }),
  ))
    add(item.id, item.stage === "unfiled" ? "Left in the Inbox" : "Idea", {
      ...pick(item, ["title", "summary"]),
      question: item.question?.text,
      choices: item.question?.choices.map(({ label }) => label),
    });

  for (const { path } of await listAll((page) => owner("listNotes", page))) {
    if (isInFolder(path, sources)) continue;
    const { headings, properties } = await owner("getNote", { path });
    const linesUnder = async (heading: string) =>
      headings.some(({ text }) => text === heading)
        ? ((await owner("getNote", { path, heading })).body.match(/^[^#\n].*/gm) ?? [])
        : [];
    add(path, `Note ${path}`, { ...pick(properties, ["email", "birthday"]), Now: await linesUnder("Now") });
    for (const line of await linesUnder("Log")) state.set(`${path} ${line}`, `Log of ${path}: ${line}`);
  }
  return state;
}
