import * as z from "zod";

// The GraphQL queries for Linear, and the schemas of their responses. Linear refuses a query that costs over 10,000
// points: 1 for each object and 0.1 for each field, times the enclosing page sizes. A page of issues costs about
// 4,000.

const Time = z.iso.datetime({ offset: true }).transform((time) => new Date(time).toISOString());
const Person = z.object({ displayName: z.string() }).nullish();

export interface LinearPage<T> {
  nodes: T[];
  pageInfo: { hasNextPage: boolean; endCursor?: string | null };
}

export function pageOf<T>(node: z.ZodType<T>): z.ZodType<LinearPage<T>> {
  return z.object({
    nodes: z.array(node),
    pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullish() }),
  });
}

/** A paginated list that belongs to a Linear issue, such as its comments. The first page is fetched with the issue. */
export interface IssueList<T> {
  name: string;
  fields: string;
  node: z.ZodType<T>;
}

export const LABELS = {
  name: "labels",
  fields: "name",
  node: z.object({ name: z.string() }),
};

export const COMMENTS = {
  name: "comments",
  fields: "body createdAt user { displayName } externalUser { displayName } botActor { name }",
  node: z.object({
    body: z.string(),
    createdAt: Time,
    user: Person,
    externalUser: Person,
    botActor: z.object({ name: z.string().nullish() }).nullish(),
  }),
};

/** The relations that point at a Linear issue, such as those from the issues that block it. */
export const RELATIONS = {
  name: "inverseRelations",
  fields: "type issue { identifier }",
  node: z.object({ type: z.string(), issue: z.object({ identifier: z.string() }) }),
};

const pageSelection = (fields: string) => `{ nodes { ${fields} } pageInfo { hasNextPage endCursor } }`;

export const TEAM_QUERY = `query Team($key: String!) {
  teams(first: 1, filter: { key: { eqIgnoreCase: $key } }) {
    nodes { id issues(first: 1, orderBy: updatedAt, includeArchived: true) { nodes { updatedAt } } }
  }
}`;

export const TeamResponse = z.object({
  teams: z.object({
    nodes: z.array(
      z.object({ id: z.string(), issues: z.object({ nodes: z.array(z.object({ updatedAt: Time })) }) }),
    ),
  }),
});

// Issues are paged in order of creation. In order of update, one that is edited during paging could move to a page
// that was already read.
export const ISSUES_QUERY = `query Issues($filter: IssueFilter!, $after: String) {
  issues(first: 50, after: $after, filter: $filter, orderBy: createdAt, includeArchived: true) ${pageSelection(`
    id identifier title description priority dueDate url createdAt completedAt canceledAt archivedAt trashed
    state { name type }
    assignee { displayName }
    labels(first: 10) ${pageSelection(LABELS.fields)}
    comments(first: 10) ${pageSelection(COMMENTS.fields)}
    inverseRelations(first: 5) ${pageSelection(RELATIONS.fields)}
  `)}
}`;

export const IssuesResponse = z.object({
  issues: pageOf(z.looseObject({ identifier: z.string(), trashed: z.boolean().nullish() })),
});

export const LinearIssue = z.object({
  id: z.string(),
  identifier: z.string(),
  title: z.string(),
  description: z.string().nullish(),
  priority: z.number(),
  dueDate: z.iso.date().nullish(),
  url: z.url({ protocol: /^https?$/ }),
  createdAt: Time,
  completedAt: Time.nullish(),
  canceledAt: Time.nullish(),
  archivedAt: Time.nullish(),
  state: z.object({ name: z.string(), type: z.string() }),
  assignee: Person,
  labels: pageOf(LABELS.node),
  comments: pageOf(COMMENTS.node),
  inverseRelations: pageOf(RELATIONS.node),
});
export type LinearIssue = z.infer<typeof LinearIssue>;

export function buildNextPageQuery({ name, fields }: IssueList<unknown>): string {
  return `query More($id: String!, $after: String) {
    issue(id: $id) { list: ${name}(first: 100, after: $after) ${pageSelection(fields)} }
  }`;
}
