import * as z from "zod";
import type { Instant } from "@/lib/domain/agenda/time";
import { accept, getRefusalFromError, refuse, type Decision } from "@/lib/domain/decision";
import type { BoardReadResult, OutsideBoardRecord, WorkStage } from "@/lib/domain/guardrails/outside-board";
import { PRIORITIES } from "@/lib/domain/work/card";
import {
  COMMENTS,
  LinearIssue,
  ISSUES_QUERY,
  IssuesResponse,
  LABELS,
  buildNextPageQuery,
  pageOf,
  RELATIONS,
  TEAM_QUERY,
  TeamResponse,
  type IssueList,
  type LinearPage,
} from "./linear-queries";
import { createLinearClient, throwUnavailable, type LinearClient } from "./linear-request";

type LinearSnapshot = BoardReadResult & { removed: string[]; watermark: Instant | null };

const MAX_PAGES = 5_000;

const STAGE_BY_STATE_TYPE = new Map<string, WorkStage>([
  ["triage", "backlog"],
  ["backlog", "backlog"],
  ["unstarted", "ready"],
  ["started", "running"],
  ["completed", "done"],
  ["canceled", "done"],
  ["duplicate", "done"],
]);

/**
 * Reads a Linear team's issues. If any page fails, the whole read fails. With `changedSince`, it reads only the issues
 * that were changed or commented on at or after that instant.
 */
export async function readLinearIssues(options: {
  endpoint: string;
  team: string;
  key: string;
  changedSince?: Instant;
  timeoutMs?: number;
}): Promise<Decision<LinearSnapshot>> {
  const { endpoint, team, key, changedSince, timeoutMs = 30_000 } = options;
  try {
    const ask = createLinearClient(endpoint, key.trim(), timeoutMs);
    const [found] = (await ask(TEAM_QUERY, { key: team }, TeamResponse)).teams.nodes;
    if (!found)
      return refuse(
        "not_found",
        `Linear has no team "${team.replaceAll(key.trim(), "[key]")}" that this key can see.`,
        "Give the letters that the team's issues start with, such as ENG.",
      );
    // The watermark is taken before the first page is read. A later one could skip an edit to an issue that was
    // already read.
    const watermark = found.issues.nodes[0]?.updatedAt ?? null;
    return accept({ ...(await readIssues(ask, buildIssueFilter(found.id, changedSince))), watermark });
  } catch (error) {
    const refusal = getRefusalFromError(error);
    if (!refusal) throw error;
    return { ok: false, refusal };
  }
}

function buildIssueFilter(teamId: string, since: Instant | undefined): object {
  const changed = { updatedAt: { gte: since } };
  // Comments are filtered on too, because Linear does not promise that a new comment changes its issue's `updatedAt`.
  return { team: { id: { eq: teamId } }, ...(since && { or: [changed, { comments: { some: changed } }] }) };
}

async function readIssues(ask: LinearClient, filter: object): Promise<Omit<LinearSnapshot, "watermark">> {
  const page = async (after: string | null) =>
    (await ask(ISSUES_QUERY, { filter, after }, IssuesResponse)).issues;
  const nodes = await fetchAllNodes(await page(null), page);
  const result: Omit<LinearSnapshot, "watermark"> = { records: [], skipped: [], removed: [] };

  for (const [row, node] of new Map(nodes.map((node) => [node.identifier, node]))) {
    const { data: issue, error } = LinearIssue.safeParse(node);
    const stage = issue && getIssueStage(issue);
    if (node.trashed) result.removed.push(row);
    else if (issue && stage) result.records.push(await issueToRecord(ask, issue, stage));
    else
      result.skipped.push({
        row,
        reason: `Its ${error?.issues[0]?.path.join(".") ?? "state"} is not understood.`,
      });
  }
  return result;
}

async function fetchAllNodes<T>(
  first: LinearPage<T>,
  next: (after: string) => Promise<LinearPage<T>>,
): Promise<T[]> {
  const nodes = [...first.nodes];
  const cursors = new Set<string>();
  for (let page = first; page.pageInfo.hasNextPage;) {
    const cursor = page.pageInfo.endCursor;
    if (!cursor || cursors.has(cursor) || cursors.size === MAX_PAGES)
      throwUnavailable("Linear's pages do not end: its cursor loops or is missing.");
    cursors.add(cursor);
    page = await next(cursor);
    nodes.push(...page.nodes);
  }
  return nodes;
}

function getIssueStage({ state, archivedAt }: LinearIssue): WorkStage | undefined {
  const stage = archivedAt ? "done" : STAGE_BY_STATE_TYPE.get(state.type);
  // Linear has no state type for "blocked" or "in review", so these are recognised from the name that the team gave
  // the state.
  if ((stage === "ready" || stage === "running") && /\bblocked\b/i.test(state.name)) return "blocked";
  return stage === "running" && /\breview\b/i.test(state.name) ? "review" : stage;
}

async function issueToRecord(
  ask: LinearClient,
  issue: LinearIssue,
  stage: WorkStage,
): Promise<OutsideBoardRecord> {
  const whole = <T>(list: IssueList<T>, first: LinearPage<T>) =>
    fetchAllNodes(first, async (after) => {
      const shape = z.object({ issue: z.object({ list: pageOf(list.node) }) });
      return (await ask(buildNextPageQuery(list), { id: issue.id, after }, shape)).issue.list;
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
    // In Linear, priority 0 means none and 1 means urgent.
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
