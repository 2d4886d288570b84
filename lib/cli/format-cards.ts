import type { CardView, CaseRow, TaskRow, TaskView } from "@/lib/contracts/views/cards";
import type { RunView } from "@/lib/contracts/views/runs";
import { formatMinutes } from "@/lib/domain/agenda/time-of-day";
import { formatRepeat } from "@/lib/domain/agenda/repeat";
import { isTodo } from "@/lib/domain/work/policy";
import { formatTextTable } from "./output";

export function formatCardTable(cards: (TaskRow | CaseRow)[]): string {
  const rows = cards.map((card) => {
    const progress = "lane" in card ? `${card.tasksDone}/${card.taskCount}` : card.lease?.holder.name;
    return [card.ref, formatCardState(card), card.priority, card.domain, card.dueOn, progress, card.title];
  });
  const names = [
    "REF",
    "STATE",
    "PRIORITY",
    "DOMAIN",
    "DUE",
    cards.some((card) => "lane" in card) ? "DONE" : "HELD BY",
    "TITLE",
  ];
  return formatTextTable([
    names.map((name, column) => (rows.some((row) => row[column]) ? name : "")),
    ...rows,
  ]);
}

export function formatCardDetails(card: CardView): string {
  const facts: [string, string | null | undefined | false][] = [
    ["State", formatCardState(card)],
    ["Priority", card.priority],
    ["Domain", card.domain],
    ["Due", card.dueOn],
    ["Tags", card.tags.join(", ")],
    ["Notes", card.noteRefs.map(({ path, heading }) => (heading ? `${path}#${heading}` : path)).join(", ")],
    ...("lane" in card ? [] : listTaskDetails(card)),
  ];
  const section = (title: string, text: string) => text && `${title}\n${indentLines(text)}`;
  return [
    `${card.ref}  ${card.title}`,
    formatTextTable(facts.flatMap(([name, value]) => (value ? [[name, value]] : []))),
    card.summary,
    "lane" in card
      ? section("Tasks", card.tasks.length > 0 ? formatCardTable(card.tasks) : "")
      : section(
          "Done means",
          card.definitionOfDone.map((clause, index) => `${index + 1}. ${clause}`).join("\n"),
        ),
    ...("lane" in card ? card.lists : []).map(({ heading, lines }) =>
      section(heading, lines.map(({ done, text }) => `[${done ? "x" : " "}] ${text}`).join("\n")),
    ),
    "runs" in card &&
      section("Runs", card.runs.map((run, index) => formatRun(run, index + 1, card)).join("\n")),
    "effects" in card &&
      section(
        "Effects",
        card.effects.map(({ effect, target, state }) => `${effect} on ${target}: ${state}`).join("\n"),
      ),
    section("Comments", card.comments.map(({ author, text }) => `${author.name}: ${text}`).join("\n")),
  ]
    .filter(Boolean)
    .join("\n\n");
}

export function indentLines(text: string): string {
  return text.replace(/^/gm, "  ");
}

function formatCardState(card: TaskRow | CaseRow): string {
  if ("lane" in card) return card.lane;
  return card.disputed ? `${card.status} (disputed)` : card.status;
}

function listTaskDetails(task: TaskView): [string, string | null | undefined | false][] {
  const { lease, wait } = task;
  return [
    ["Case", task.case && `${task.case.ref} ${task.case.title}`],
    [
      "Held by",
      lease &&
        `${lease.holder.name} (${lease.health})${lease.leaseUntil ? `, until ${lease.leaseUntil}` : ""}`,
    ],
    ["Planned", task.plannedOn],
    ["Repeats", task.repeat && formatRepeat(task.repeat)],
    ["Takes", task.estimateMinutes !== null && formatMinutes(task.estimateMinutes)],
    ["Context", task.context],
    ["Owed to", task.owedTo],
    ["Waiting on", wait && `${wait.on}; chase on ${wait.chaseOn}`],
    ["Depends on", task.dependencies.map(({ ref, status }) => `${ref} (${status})`).join(", ")],
    ["Next action", task.nextAction],
    [
      "Policy",
      !isTodo(task) &&
        `${task.executionMode}, ${task.effectiveRisk} risk, gate ${task.reviewGate ?? "not set"}`,
    ],
    ["Evidence", task.requiredEvidence.join(", ")],
    ["Stale since", task.staleSince],
  ];
}

function formatRun({ id, holder, ending, progress }: RunView, number: number, task: TaskView): string {
  const submission = task.submissions.find(({ claimId }) => claimId === id);
  const handoff = task.handoffs.find(({ claimId }) => claimId === id);
  const details = [
    submission?.summary ?? progress,
    ...(handoff ? [handoff.reason, ...handoff.notes] : []),
    ...task.evidence
      .filter(({ claimId }) => claimId === id)
      .map((item) => `${item.type} (${item.check}): ${item.location}`),
    ...task.reviews
      .filter(({ submissionId }) => submissionId === submission?.id)
      .flatMap(({ reviewer, decision, comment, clauseComments }) => [
        `Review by ${reviewer.name}, ${decision}${comment && `: ${comment}`}`,
        ...clauseComments.map(({ clause, text }) => indentLines(`On clause ${clause + 1}: ${text}`)),
      ]),
  ];
  return [
    `${number}. ${holder.name}, ${ending ?? "under way"}`,
    ...details.flatMap((detail) => (detail ? indentLines(detail) : [])),
  ].join("\n");
}
