import type { Page } from "@/lib/contracts/fields";
import type { CatchUpGroup } from "@/lib/domain/agenda/catch-up";
import { pick } from "@/lib/domain/values";
import { parseRef, type Priority } from "@/lib/domain/work/card";
import { ENDED_LANES, LANES } from "@/lib/domain/work/case";
import { OPEN_STATUSES } from "@/lib/domain/work/task";
import { cardTable, describeCard, indented } from "./cards";
import { connect } from "./connect";
import { type CommonOptions, print, table } from "./output";

type Options<T> = CommonOptions & T;

export async function add(
  words: string[],
  options: Options<{
    case?: string;
    domain?: string;
    due?: string;
    priority?: Priority;
    summary?: string;
    template?: string;
    ready?: boolean;
  }>,
) {
  const { case: caseId, due: dueOn, domain, priority, summary, template, ready } = options;
  const task = await connect(options, "anybody")("createTask", {
    title: words.join(" "),
    summary,
    caseId,
    dueOn,
    domain,
    priority,
    template,
    status: ready ? "ready" : undefined,
  });
  print(options, task, `Added ${task.ref} (${task.status}): ${task.title}`);
}

export async function done(id: string, options: Options<{ on?: string }>) {
  const client = connect(options, "anybody");
  const card = await (isCase(id)
    ? client("updateCase", { id, lane: "done" })
    : client("completeTask", { id, on: options.on }));
  print(options, card, `${card.ref} is done: ${card.title}`);
}

interface Listing {
  status?: string;
  all?: boolean;
  cases?: boolean;
  case?: string;
  domain?: string;
  limit?: number;
  cursor?: string;
}

export async function list(options: Options<Listing>) {
  const client = connect(options, "anybody");
  const common = pick(options, ["domain", "limit", "cursor"]);
  const open = options.cases ? LANES.filter((lane) => !ENDED_LANES.includes(lane)) : OPEN_STATUSES;
  // The server checks the names.
  const states = (options.status ?? (options.all ? undefined : open)) as never;
  const page = await (options.cases
    ? client("listCases", { ...common, lane: states })
    : client("listTasks", { ...common, status: states, caseId: options.case }));
  print(options, page, page.total === 0 ? "Nothing matches." : cardTable(page.items) + more(page));
}

export async function show(id: string, options: CommonOptions) {
  const card = await connect(options, "anybody")(isCase(id) ? "getCase" : "getTask", { id });
  print(options, card, describeCard(card));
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

const GROUPS: Record<CatchUpGroup, string> = {
  reviews: "To review",
  leases: "Leases",
  overdue: "Overdue",
  today: "Today",
  chase: "To chase",
  inbox: "Inbox",
  findings: "For you to look at",
};

export async function catchUp(options: Options<{ on?: string; domain?: string }>) {
  const client = connect(options, "anybody");
  const answer = await client("getCatchUp", pick(options, ["on", "domain"]));
  const groups = answer.groups.map(({ key, count, items }) => {
    const rows = table(items.map(({ ref, on, title, detail }) => [ref, on, `${title}: ${detail}`]));
    return `${GROUPS[key]} (${count})\n${indented(rows)}${count > items.length ? `\n  and ${count - items.length} more` : ""}`;
  });
  // A preview of another day is not a look at this one.
  if (options.on === undefined) await client("markSeen", {});
  print(options, answer, groups.join("\n\n") || "Nothing needs you.");
}

function isCase(idOrRef: string): boolean {
  return parseRef(idOrRef)?.kind === "case" || idOrRef.startsWith("case_");
}

function more({ items, total, nextCursor }: Page<unknown>): string {
  return nextCursor === null ? "" : `\n${items.length} of ${total}. For the next, add --cursor ${nextCursor}`;
}
