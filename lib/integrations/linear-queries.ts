import { z } from "zod";

// Each query, and the shape of its answer. Linear refuses a query of over 10,000 points: 1 for an object and 0.1 for
// a field, times the page sizes above it. A page of issues comes to about 4,000.

const Time = z.iso.datetime({ offset: true }).transform((time) => new Date(time).toISOString());
const Person = z.object({ displayName: z.string() }).nullish();

export interface Page<T> {
  nodes: T[];
  pageInfo: { hasNextPage: boolean; endCursor?: string | null | undefined };
}

export function pageOf<T>(node: z.ZodType<T>): z.ZodType<Page<T>> {
  return z.object({
    nodes: z.array(node),
    pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullish() }),
  });
}

/** One of an issue's own lists. Its first page comes with the issue. */
export interface List<T> {
  name: string;
  fields: string;
  node: z.ZodType<T>;
}

export const LABELS = { name: "labels", fields: "name", node: z.object({ name: z.string() }) };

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

/** Those that point at the issue, such as what blocks it. */
export const RELATIONS = {
  name: "inverseRelations",
  fields: "type issue { identifier }",
  node: z.object({ type: z.string(), issue: z.object({ identifier: z.string() }) }),
};

const paged = (fields: string) => `{ nodes { ${fields} } pageInfo { hasNextPage endCursor } }`;

export const TEAM_QUERY = `query Team($key: String!) {
  teams(first: 1, filter: { key: { eqIgnoreCase: $key } }) {
    nodes { id issues(first: 1, orderBy: updatedAt, includeArchived: true) { nodes { updatedAt } } }
  }
}`;

export const TeamAnswer = z.object({
  teams: z.object({
    nodes: z.array(
      z.object({ id: z.string(), issues: z.object({ nodes: z.array(z.object({ updatedAt: Time })) }) }),
    ),
  }),
});

// In order of creation, since an issue that is edited meanwhile would otherwise move to a page already read.
export const ISSUES_QUERY = `query Issues($filter: IssueFilter!, $after: String) {
  issues(first: 50, after: $after, filter: $filter, orderBy: createdAt, includeArchived: true) ${paged(`
    id identifier title description priority dueDate url createdAt completedAt canceledAt archivedAt trashed
    state { name type }
    assignee { displayName }
    labels(first: 10) ${paged(LABELS.fields)}
    comments(first: 10) ${paged(COMMENTS.fields)}
    inverseRelations(first: 5) ${paged(RELATIONS.fields)}
  `)}
}`;

export const IssuesAnswer = z.object({
  issues: pageOf(z.looseObject({ identifier: z.string(), trashed: z.boolean().nullish() })),
});

export const Issue = z.object({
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
export type Issue = z.infer<typeof Issue>;

export function moreQuery({ name, fields }: List<unknown>): string {
  return `query More($id: String!, $after: String) {
    issue(id: $id) { list: ${name}(first: 100, after: $after) ${paged(fields)} }
  }`;
}
