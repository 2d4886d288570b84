import { startMockServer, type MockServerBehaviour, type RecordedRequest } from "./mock-server";

export interface FakeLinearComment {
  body: string;
  createdAt: string;
  updatedAt: string;
  author: string | null;
}

export interface FakeLinearIssue {
  identifier: string;
  title: string;
  description: string | null;
  /** Its type is triage, backlog, unstarted, started, completed or canceled. */
  state: { name: string; type: string };
  assignee: string | null;
  labels: string[];
  comments: FakeLinearComment[];
  /** The issues that point at this one. */
  relations: { type: string; from: string }[];
  priority: number;
  dueDate: string | null;
  createdAt: string;
  updatedAt: string;
  completedAt: string | null;
  canceledAt: string | null;
  archivedAt: string | null;
  trashed: boolean | null;
  /** Laid over the issue as it is sent. */
  raw?: object;
}

/** "answer" lets a request through, so that a later one can be the one to fail. */
export type LinearFault = MockServerBehaviour | "answer" | "throttle" | "errors";

const TEAM_ID = "team-1";

const error = (status: number, code: string, message: string, data?: unknown) => ({
  status,
  // So that no test waits for a retry.
  headers: code === "RATELIMITED" ? { "Retry-After": "0" } : undefined,
  body: { data, errors: [{ message, extensions: { code } }] },
});

/** Its clock starts at the beginning of 2026, and moves a second with each change. */
export async function startFakeLinear({ team = "ENG", pageSize = 250 } = {}) {
  const key = "stand-in-linear-key";
  const issues: FakeLinearIssue[] = [];
  const faults: (LinearFault | (() => void))[] = [];
  let lasting: LinearFault = "answer";
  let seconds = 0;
  let numbered = 0;
  const tick = () => new Date(Date.UTC(2026, 0, 1, 0, 0, ++seconds)).toISOString();
  const named = (identifier: string) => issues.find((issue) => issue.identifier === identifier)!;

  function answer({ headers, json }: RecordedRequest): MockServerBehaviour {
    const fault = faults.shift() ?? lasting;
    if (typeof fault === "function") fault();
    if (headers.authorization !== key) return error(401, "AUTHENTICATION_ERROR", "Not authenticated");
    if (!/^\s*query\b/.test(json?.query) || /\bmutation\b/.test(json.query))
      return error(400, "FORBIDDEN", "The stand-in takes only queries");
    if (fault === "throttle") return error(400, "RATELIMITED", "Rate limit exceeded");
    const data = dataFor(json.query, json.variables ?? {});
    if (fault === "errors") return error(200, "INTERNAL_SERVER_ERROR", "A field could not be resolved", data);
    return fault === "answer" || typeof fault === "function" ? { status: 200, body: { data } } : fault;
  }

  function dataFor(query: string, variables: any): object {
    const page = <T>(name: string, all: T[], after?: string, cursorOf = (_: T, at: number) => String(at)) => {
      const first = Number(new RegExp(`\\b${name}\\(first: (\\d+)`).exec(query)?.[1] ?? 50);
      const cursors = all.map(cursorOf);
      const from = after ? cursors.indexOf(after) + 1 : 0;
      const to = Math.min(all.length, from + Math.min(first, pageSize));
      const pageInfo = { hasNextPage: to < all.length, endCursor: cursors[to - 1] ?? null };
      return { nodes: all.slice(from, to), pageInfo };
    };
    const time = /orderBy: updatedAt/.test(query) ? "updatedAt" : "createdAt";
    const newestFirst = issues
      .filter((issue) => /includeArchived: true/.test(query) || !(issue.archivedAt ?? issue.trashed))
      .sort((a, b) => b[time].localeCompare(a[time]));

    if (/\bteams\(/.test(query)) {
      const nodes = newestFirst.slice(0, 1).map(({ updatedAt }) => ({ updatedAt }));
      return {
        teams: { nodes: variables.key.toUpperCase() === team ? [{ id: TEAM_ID, issues: { nodes } }] : [] },
      };
    }
    const list = /\blist: (\w+)/.exec(query)?.[1];
    if (list) {
      const lists = listsOf(named(variables.id.replace("id-", "")));
      return { issue: { list: page(list, lists[list]!, variables.after) } };
    }
    const matching = newestFirst.filter((issue) =>
      matches({ ...issue, team: { id: TEAM_ID } }, variables.filter),
    );
    const { nodes, pageInfo } = page("issues", matching, variables.after, (issue) => issue.identifier);
    const sent = nodes.map((issue) => {
      const { relations, raw, assignee, ...plain } = issue;
      const lists = Object.entries(listsOf(issue)).map(([name, all]) => [name, page(name, all)]);
      return {
        ...plain,
        id: `id-${issue.identifier}`,
        url: `https://linear.example/issue/${issue.identifier}`,
        assignee: person(assignee),
        ...Object.fromEntries(lists),
        ...raw,
      };
    });
    return { issues: { nodes: sent, pageInfo } };
  }

  const { url, requests, close } = await startMockServer(answer);
  return {
    endpoint: `${url}/graphql`,
    key,
    team,
    issues,
    requests,
    close,
    /** Gives its identifier. */
    addIssue(fields: Partial<FakeLinearIssue> = {}): string {
      const { identifier = `${team}-${++numbered}`, createdAt = tick() } = fields;
      issues.push({
        identifier,
        title: `Issue ${identifier}`,
        description: null,
        state: { name: "Todo", type: "unstarted" },
        assignee: null,
        labels: [],
        comments: [],
        relations: [],
        priority: 0,
        dueDate: null,
        createdAt,
        updatedAt: createdAt,
        completedAt: null,
        canceledAt: null,
        archivedAt: null,
        trashed: null,
        ...fields,
      });
      return identifier;
    },
    /** `{ trashed: true }` is what deleting does. */
    changeIssue: (identifier: string, fields: Partial<FakeLinearIssue>) =>
      void Object.assign(named(identifier), { updatedAt: tick() }, fields),
    /** Without a trace, as when the trash is emptied or the issue moves to another team. */
    removeIssue: (identifier: string) => void issues.splice(issues.indexOf(named(identifier)), 1),
    /** It leaves the issue's own time alone. */
    addComment(identifier: string, body: string, fields: Partial<FakeLinearComment> = {}): void {
      const { createdAt = tick() } = fields;
      named(identifier).comments.push({ body, createdAt, updatedAt: createdAt, author: "ada", ...fields });
    },
    /** One for each of the coming requests. A function is run, and the request then answered. */
    next: (...coming: typeof faults) => void faults.push(...coming),
    /** For every request from now on, until it is given "answer". */
    always: (fault: LinearFault) => void (lasting = fault),
  };
}
export type FakeLinear = Awaited<ReturnType<typeof startFakeLinear>>;

function person(displayName: string | null) {
  return displayName === null ? null : { displayName };
}

function listsOf({ labels, comments, relations }: FakeLinearIssue): Record<string, object[]> {
  return {
    labels: labels.map((name) => ({ name })),
    comments: comments.toReversed().map(({ author, ...comment }) => ({ ...comment, user: person(author) })),
    inverseRelations: relations.map(({ type, from }) => ({ type, issue: { identifier: from } })),
  };
}

function matches(value: any, filter: object = {}): boolean {
  return Object.entries(filter).every(([name, wanted]) => {
    if (name === "eq") return value === wanted;
    if (name === "gte") return value >= wanted;
    if (name === "or") return wanted.some((each: object) => matches(value, each));
    if (name === "some") return value.some((each: unknown) => matches(each, wanted));
    return matches(value[name], wanted);
  });
}
