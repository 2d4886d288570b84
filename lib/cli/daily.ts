import type { Page } from "@/lib/contracts/fields";
import type { TaskView } from "@/lib/contracts/views/cards";
import { spellDay } from "@/lib/domain/agenda/days";
import { pick } from "@/lib/domain/values";
import { namesCase, type Priority } from "@/lib/domain/work/card";
import { ENDED_LANES, LANES } from "@/lib/domain/work/case";
import { OPEN_STATUSES } from "@/lib/domain/work/task";
import { cardTable, describeCard } from "./cards";
import { connect } from "./connect";
import { type CommonOptions, print } from "./output";

type Options<T> = CommonOptions & T;

export async function done(id: string, options: Options<{ on?: string }>) {
  const client = connect(options, "anybody");
  const card = await (namesCase(id)
    ? client("updateCase", { id, lane: "done" })
    : client("completeTask", { id, on: options.on }));
  const again = "repeat" in card && card.repeat ? `\n${dueAgain(card)}` : "";
  print(options, card, `${card.ref} is done: ${card.title}${again}`);
}

export async function skip(id: string, options: CommonOptions) {
  const task = await connect(options, "anybody")("skipOccurrence", { id });
  print(options, task, `${task.ref} is skipped this time: ${task.title}\n${dueAgain(task)}`);
}

function dueAgain({ dueOn }: TaskView): string {
  return `It is due again on ${spellDay(dueOn ?? "")}.`;
}

interface Listing {
  status?: string;
  all?: boolean;
  cases?: boolean;
  case?: string;
  domain?: string;
  priority?: Priority;
  tag?: string;
  limit?: number;
  cursor?: string;
}

export async function list(options: Options<Listing>) {
  const client = connect(options, "anybody");
  const common = pick(options, ["domain", "priority", "tag", "limit", "cursor"]);
  const open = options.cases ? LANES.filter((lane) => !ENDED_LANES.includes(lane)) : OPEN_STATUSES;
  // The server checks the names.
  const states = (options.status ?? (options.all ? undefined : open)) as never;
  const page = await (options.cases
    ? client("listCases", { ...common, lane: states })
    : client("listTasks", { ...common, status: states, caseId: options.case }));
  print(options, page, page.total === 0 ? "Nothing matches." : cardTable(page.items) + more(page));
}

export async function show(id: string, options: CommonOptions) {
  const card = await connect(options, "anybody")(namesCase(id) ? "getCase" : "getTask", { id });
  print(options, card, describeCard(card));
}

export async function comment(id: string, words: string[], options: CommonOptions) {
  const operation = namesCase(id) ? "commentOnCase" : "commentOnTask";
  const added = await connect(options, "anybody")(operation, { id, text: words.join(" ") });
  print(options, added, `Commented on ${id}.`);
}

export async function search(words: string[], options: Options<Pick<Listing, "limit" | "cursor">>) {
  const page = await connect(options, "anybody")("search", {
    q: words.join(" "),
    ...pick(options, ["limit", "cursor"]),
  });
  const found = page.items.map(
    ({ ref, path, title, state, snippet }) =>
      (path ?? `${ref ?? ""} (${state ?? ""})  ${title}`) + (snippet && `\n    ${snippet}`),
  );
  const caveat = page.partial
    ? "\nThe vault is being indexed or is unavailable, so notes may be missing."
    : "";
  print(options, page, (found.join("\n") || "No card or note matches.") + more(page) + caveat);
}

function more({ items, total, nextCursor }: Page<unknown>): string {
  return nextCursor === null ? "" : `\n${items.length} of ${total}. For the next, add --cursor ${nextCursor}`;
}
