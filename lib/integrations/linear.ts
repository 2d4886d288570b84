import { z } from "zod";
import type { Instant } from "@/lib/domain/agenda/time";
import { accept, refusalIn, refuse, type Decision } from "@/lib/domain/decision";
import type { BoardReading, OutsideRecord, WorkStage } from "@/lib/domain/guardrails/outside";
import { PRIORITIES } from "@/lib/domain/work/card";
import {
  COMMENTS,
  Issue,
  ISSUES_QUERY,
  IssuesAnswer,
  LABELS,
  moreQuery,
  pageOf,
  RELATIONS,
  TEAM_QUERY,
  TeamAnswer,
  type List,
  type Page,
} from "./linear-queries";
import { asker, unavailable, type Ask } from "./linear-request";

type Reading = BoardReading & { removed: string[]; watermark: Instant | null };

const MOST_PAGES = 5_000;

const STAGE_OF = new Map<string, WorkStage>([
  ["triage", "backlog"],
  ["backlog", "backlog"],
  ["unstarted", "ready"],
  ["started", "running"],
  ["completed", "done"],
  ["canceled", "done"],
  ["duplicate", "done"],
]);

/** Every page or nothing. With `changedSince`, only what was changed or commented on at or after that instant. */
export async function readLinear(options: {
  endpoint: string;
  team: string;
  key: string;
  changedSince?: Instant;
  timeoutMs?: number;
}): Promise<Decision<Reading>> {
  const { endpoint, team, key, changedSince, timeoutMs = 30_000 } = options;
  try {
    const ask = asker({ endpoint, key: key.trim(), timeoutMs });
    const [found] = (await ask(TEAM_QUERY, { key: team }, TeamAnswer)).teams.nodes;
    if (!found)
      return refuse(
        "not_found",
        `Linear has no team "${team.replaceAll(key.trim(), "[key]")}" that this key can see.`,
        "Give the letters that the team's issues start with, such as ENG.",
      );
    // Taken before the first page. A later one could pass over an edit to an issue that had already been read.
    const watermark = found.issues.nodes[0]?.updatedAt ?? null;
    return accept({ ...(await readIssues(ask, filterOf(found.id, changedSince))), watermark });
  } catch (error) {
    const refusal = refusalIn(error);
    if (!refusal) throw error;
    return { ok: false, refusal };
  }
}

function filterOf(teamId: string, since: Instant | undefined): object {
  const changed = { updatedAt: { gte: since } };
  // Linear does not promise that a comment moves its issue's own time.
  return { team: { id: { eq: teamId } }, ...(since && { or: [changed, { comments: { some: changed } }] }) };
}

async function readIssues(ask: Ask, filter: object): Promise<Omit<Reading, "watermark">> {
  const page = async (after: string | null) =>
    (await ask(ISSUES_QUERY, { filter, after }, IssuesAnswer)).issues;
  const nodes = await everyNode(await page(null), page);
  const reading: Omit<Reading, "watermark"> = { records: [], skipped: [], removed: [] };

  for (const [row, node] of new Map(nodes.map((node) => [node.identifier, node]))) {
    const { data: issue, error } = Issue.safeParse(node);
    const stage = issue && stageOf(issue);
    if (node.trashed) reading.removed.push(row);
    else if (issue && stage) reading.records.push(await recordOf(ask, issue, stage));
    else
      reading.skipped.push({
        row,
        reason: `Its ${error?.issues[0]?.path.join(".") ?? "state"} is not understood.`,
      });
  }
  return reading;
}

async function everyNode<T>(first: Page<T>, next: (after: string) => Promise<Page<T>>): Promise<T[]> {
  const nodes = [...first.nodes];
  const cursors = new Set<string>();
  for (let page = first; page.pageInfo.hasNextPage;) {
    const cursor = page.pageInfo.endCursor;
    if (!cursor || cursors.has(cursor) || cursors.size === MOST_PAGES)
      unavailable("Linear's pages do not end: its cursor loops or is missing.");
    cursors.add(cursor);
    page = await next(cursor);
    nodes.push(...page.nodes);
  }
  return nodes;
}

function stageOf({ state, archivedAt }: Issue): WorkStage | undefined {
  const stage = archivedAt ? "done" : STAGE_OF.get(state.type);
  // Linear has no kind of state for these two, so teams say it in the name.
  if ((stage === "ready" || stage === "running") && /\bblocked\b/i.test(state.name)) return "blocked";
  return stage === "running" && /\breview\b/i.test(state.name) ? "review" : stage;
}

async function recordOf(ask: Ask, issue: Issue, stage: WorkStage): Promise<OutsideRecord> {
  const whole = <T>(list: List<T>, first: Page<T>) =>
    everyNode(first, async (after) => {
      const shape = z.object({ issue: z.object({ list: pageOf(list.node) }) });
      return (await ask(moreQuery(list), { id: issue.id, after }, shape)).issue.list;
    });
  const labels = await whole(LABELS, issue.labels);
  const comments = await whole(COMMENTS, issue.comments);
  const relations = await whole(RELATIONS, issue.inverseRelations);

  return {
    id: issue.identifier,
    title: issue.title,
    body: issue.description ?? "",
    status: issue.state.name,
    stage,
    assignee: issue.assignee?.displayName ?? null,
    labels: labels.map((label) => label.name),
    // 0 is none, and 1 is urgent.
    priority: PRIORITIES[issue.priority - 1] ?? null,
    dueOn: issue.dueDate ?? null,
    url: issue.url,
    blockKind: null,
    createdAt: issue.createdAt,
    completedAt: issue.completedAt ?? issue.canceledAt ?? issue.archivedAt ?? null,
    lastRunEndedAt: null,
    comments: comments
      .map(({ body, createdAt, user, externalUser, botActor }) => ({
        author: (user ?? externalUser)?.displayName ?? botActor?.name ?? null,
        body,
        at: createdAt,
      }))
      .sort((a, b) => Date.parse(a.at) - Date.parse(b.at)),
    dependsOn: relations.filter(({ type }) => type === "blocks").map((relation) => relation.issue.identifier),
    holds: [],
  };
}
