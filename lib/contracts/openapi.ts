import * as agenda from "./views/agenda";
import * as authority from "./views/authority";
import * as cards from "./views/cards";
import * as effects from "./views/effects";
import * as history from "./views/history";
import * as intake from "./views/intake";
import * as messages from "./views/messages";
import * as oversight from "./views/oversight";
import * as packet from "./views/packet";
import * as people from "./views/people";
import * as policy from "./views/policy";
import * as review from "./views/review";
import * as runs from "./views/runs";
import * as vault from "./views/vault";
import { z } from "zod";
import type { Access } from "@/lib/domain/authority/access";
import { REFUSAL_CODES } from "@/lib/domain/decision";
import { keysOf } from "@/lib/domain/values";
import { EVERY_ROLE, type Operation } from "./operation";
import { isOperationName, operations } from "./operations";
import { PROBLEM_TYPE } from "./problem";
import { API_ROOT } from "./protocol";

export type Schema = z.core.JSONSchema.JSONSchema;

export interface Described {
  operationId: string;
  summary: string;
  description: string;
  tags: string[];
  security?: object[];
  parameters: { name: string; in: string; required: boolean; schema: Schema; explode?: boolean }[];
  requestBody?: { required: boolean; content: { "application/json": { schema: Schema } } };
  responses: Record<string, { description: string; content?: Record<string, { schema: Schema }> }>;
}

const SCHEMAS = "#/components/schemas/";

const problem = z.looseObject({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.enum(REFUSAL_CODES),
  detail: z.string().describe("What went wrong."),
  hint: z.string().describe("What to do next."),
  errors: z.array(z.object({ path: z.string(), message: z.string() })).optional(),
});

const REFUSED = {
  description: "Refused, and nothing changed.",
  content: { [PROBLEM_TYPE]: { schema: { $ref: `${SCHEMAS}Problem` } } },
};

const LIVE: Described = {
  operationId: "live",
  summary: "Follow the history as server-sent events.",
  description: "Open to every role.",
  tags: ["events"],
  parameters: [{ name: "Last-Event-ID", in: "header", required: false, schema: { type: "string" } }],
  responses: {
    200: { description: "A stream.", content: { "text/event-stream": { schema: { type: "string" } } } },
    default: REFUSED,
  },
};

export type ApiDocument = ReturnType<typeof describeApi>;

export function describeApi(version: string) {
  const { named, answers } = viewSchemas();
  const paths: Record<string, Record<string, Described>> = {};
  for (const name of keysOf(operations)) {
    const operation: Operation = operations[name];
    (paths[operation.path] ??= {})[operation.method.toLowerCase()] = describe(
      name,
      operation,
      answers[name] ?? {},
    );
  }
  paths["/live"] = { get: LIVE };
  return {
    openapi: "3.1.0",
    info: {
      title: "Docket",
      version,
      description:
        "In later versions an answer can gain fields, and a list of names can gain names. Requests with unknown fields are refused.",
    },
    servers: [{ url: API_ROOT }],
    security: [{ token: [] }],
    paths,
    components: { schemas: named, securitySchemes: { token: { type: "http", scheme: "bearer" } } },
  };
}

export function whoMay({ roles }: Access): string {
  if (roles === "public") return "anybody";
  return roles.length === EVERY_ROLE.length ? "every role" : ["owner", ...roles].join(", ");
}

function describe(name: string, operation: Operation, answer: Schema): Described {
  const { method, path, description, roles, creates } = operation;
  const { properties = {}, required = [] } = z.toJSONSchema(operation.input, { io: "input" });
  const fields = Object.entries(properties) as [string, Schema][];
  const isInPath = (field: string) => path.includes(`{${field}}`);
  const inBody = method === "GET" ? [] : fields.filter(([field]) => !isInPath(field));
  const needed = required.filter((field) => !isInPath(field));
  const body: Schema = {
    type: "object",
    properties: Object.fromEntries(inBody),
    required: needed,
    additionalProperties: false,
  };
  const key = { name: "Idempotency-Key", in: "header", required: false, schema: { type: "string" } as const };

  return {
    operationId: name,
    summary: description,
    description: `Open to ${whoMay(operation)}.`,
    tags: [path.split(/[/.]/)[1] ?? ""],
    ...(roles === "public" && { security: [] }),
    parameters: [
      ...fields
        .filter(([field]) => method === "GET" || isInPath(field))
        .map(([field, schema]) => ({
          name: field,
          in: isInPath(field) ? "path" : "query",
          required: required.includes(field),
          schema,
          ...(schema.type === "array" && { explode: false }),
        })),
      ...(method === "GET" || roles === "public" ? [] : [key]),
    ],
    ...(inBody.length > 0 && {
      requestBody: { required: needed.length > 0, content: { "application/json": { schema: body } } },
    }),
    responses: { ...responsesOf(creates ? 201 : 200, answer), default: REFUSED },
  };
}

/** As `valueResponse` sends them. */
function responsesOf(status: number, answer: Schema): Described["responses"] {
  const forms = answer.anyOf ?? [answer];
  const typeOf = (form: Schema) =>
    form.format === "binary" ? "*/*" : form.type === "string" ? "text/markdown" : "application/json";
  const content = Object.fromEntries(
    forms.filter((form) => form.type !== "null").map((schema) => [typeOf(schema), { schema }]),
  );
  return {
    [status]: { description: "Done.", content },
    ...(forms.some((form) => form.type === "null") && { 204: { description: "There is none." } }),
  };
}

/** Views are named components, and each answer refers to them. */
function viewSchemas(): Record<"named" | "answers", Record<string, Schema>> {
  const registry = z.registry<{ id: string }>();
  const views = {
    problem,
    ...agenda,
    ...authority,
    ...cards,
    ...effects,
    ...history,
    ...intake,
    ...messages,
    ...oversight,
    ...packet,
    ...people,
    ...policy,
    ...review,
    ...runs,
    ...vault,
  };
  for (const [name, view] of Object.entries(views))
    if (view instanceof z.ZodObject)
      registry.add(view, { id: name.replace(/View$/, "").replace(/^./, (first) => first.toUpperCase()) });
  // Wrapped, since an answer can be a view that has a name already.
  for (const name of keysOf(operations))
    registry.add(z.object({ answer: operations[name].output }), { id: name });

  // Read as input, an object is left open to more fields.
  const { schemas } = z.toJSONSchema(registry, { io: "input", uri: (id) => SCHEMAS + id });
  const [named, answers]: [Record<string, Schema>, Record<string, Schema>] = [{}, {}];
  for (const [id, { $id: _id, $schema: _dialect, ...schema }] of Object.entries(schemas)) {
    if (isOperationName(id)) answers[id] = schema.properties?.answer as Schema;
    else named[id] = schema;
  }
  return { named, answers };
}
