import { fetchCurrentOccurrence } from "@/lib/client/occurrence";
import type { Page } from "@/lib/contracts/fields";
import type { TaskView } from "@/lib/contracts/views/cards";
import { formatFullDate } from "@/lib/domain/agenda/days";
import { pick } from "@/lib/domain/values";
import { isCaseIdOrRef, type Priority } from "@/lib/domain/work/card";
import { ENDED_LANES, LANES } from "@/lib/domain/work/case";
import { OPEN_STATUSES } from "@/lib/domain/work/task";
import { formatCardTable, formatCardDetails } from "./format-cards";
import { connect } from "./connect";
import { type CliOptions, print } from "./output";

type Options<T> = CliOptions & T;

export async function runDone(id: string, options: Options<{ on?: string; occurrence?: string }>) {
  const client = connect(options, "anybody");
  const card = await (isCaseIdOrRef(id)
    ? client("updateCase", { id, lane: "done" })
    : client("completeTask", {
        id,
        on: options.on,
        occurrence: options.occurrence ?? (await fetchCurrentOccurrence(client, id)),
      }));
  const again = "repeat" in card && card.repeat ? `\n${formatNextDue(card)}` : "";
  print(options, card, `${card.ref} is done: ${card.title}${again}`);
}

export async function runSkip(id: string, options: Options<{ occurrence?: string }>) {
  const client = connect(options, "anybody");
  const occurrence = options.occurrence ?? (await fetchCurrentOccurrence(client, id));
  const task = await client("skipOccurrence", { id, occurrence });
  print(options, task, `${task.ref} is skipped this time: ${task.title}\n${formatNextDue(task)}`);
}

function formatNextDue({ dueOn }: TaskView): string {
  return `It is due again on ${formatFullDate(dueOn ?? "")}.`;
}

interface ListOptions {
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

export async function runList(options: Options<ListOptions>) {
  const client = connect(options, "anybody");
  const common = pick(options, ["domain", "priority", "tag", "limit", "cursor"]);
  const open = options.cases ? LANES.filter((lane) => !ENDED_LANES.includes(lane)) : OPEN_STATUSES;
  // The cast is safe because the server validates the names of statuses and lanes.
  const states = (options.status ?? (options.all ? undefined : open)) as never;
  const page = await (options.cases
    ? client("listCases", { ...common, lane: states })
    : client("listTasks", { ...common, status: states, caseId: options.case }));
  print(
    options,
    page,
    page.total === 0 ? "Nothing matches." : formatCardTable(page.items) + formatNextPageHint(page),
  );
}

export async function runShow(id: string, options: CliOptions) {
  const card = await connect(options, "anybody")(isCaseIdOrRef(id) ? "getCase" : "getTask", { id });
  print(options, card, formatCardDetails(card));
}

export async function runComment(id: string, words: string[], options: CliOptions) {
  const operation = isCaseIdOrRef(id) ? "commentOnCase" : "commentOnTask";
  const added = await connect(options, "anybody")(operation, { id, text: words.join(" ") });
  print(options, added, `Commented on ${id}.`);
}

export async function runSearch(words: string[], options: Options<Pick<ListOptions, "limit" | "cursor">>) {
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
  print(options, page, (found.join("\n") || "No card or note matches.") + formatNextPageHint(page) + caveat);
}

function formatNextPageHint({ items, total, nextCursor }: Page<unknown>): string {
  return nextCursor === null ? "" : `\n${items.length} of ${total}. For the next, add --cursor ${nextCursor}`;
}
