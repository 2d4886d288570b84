import * as agenda from "./views/agenda";
import * as auth from "./views/auth";
import * as cards from "./views/cards";
import * as effects from "./views/effects";
import * as history from "./views/history";
import * as intake from "./views/intake";
import * as messages from "./views/messages";
import * as guardrails from "./views/guardrails";
import * as packet from "./views/packet";
import * as people from "./views/people";
import * as policy from "./views/policy";
import * as review from "./views/review";
import * as runs from "./views/runs";
import * as vault from "./views/vault";
import * as z from "zod";
import type { OperationAccess } from "@/lib/domain/grants/operation-access";
import { REFUSAL_CODES } from "@/lib/domain/decision";
import { EVERY_ROLE, type Operation } from "./operation";
import { isOperationName, operations } from "./operations";
import { PROBLEM_MEDIA_TYPE } from "./problem";
import { API_ROOT } from "./protocol";

export type JsonSchema = z.core.JSONSchema.JSONSchema;

export interface OpenApiOperation {
  operationId: string;
  summary: string;
  description: string;
  tags: string[];
  security?: object[];
  parameters: { name: string; in: string; required: boolean; schema: JsonSchema; explode?: boolean }[];
  requestBody?: { required: boolean; content: { "application/json": { schema: JsonSchema } } };
  responses: Record<string, { description: string; content?: Record<string, { schema: JsonSchema }> }>;
}

const SCHEMA_REF_PREFIX = "#/components/schemas/";

const problem = z.looseObject({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.enum(REFUSAL_CODES),
  detail: z.string().describe("What went wrong."),
  hint: z.string().describe("What to do next."),
  errors: z.array(z.object({ path: z.string(), message: z.string() })).optional(),
});

const REFUSED_RESPONSE = {
  description: "Refused, and nothing changed.",
  content: { [PROBLEM_MEDIA_TYPE]: { schema: { $ref: `${SCHEMA_REF_PREFIX}Problem` } } },
};

const LIVE_STREAM_OPERATION: OpenApiOperation = {
  operationId: "live",
  summary: "Follow the history as server-sent events.",
  description: "Open to every role.",
  tags: ["events"],
  parameters: [{ name: "Last-Event-ID", in: "header", required: false, schema: { type: "string" } }],
  responses: {
    200: { description: "A stream.", content: { "text/event-stream": { schema: { type: "string" } } } },
    default: REFUSED_RESPONSE,
  },
};

export type OpenApiDocument = ReturnType<typeof buildOpenApiDocument>;

export function buildOpenApiDocument(version: string) {
  const { named, answers } = viewSchemas();
  const paths: Record<string, Record<string, OpenApiOperation>> = {};
  for (const [name, operation] of Object.entries<Operation>(operations)) {
    const methods = (paths[operation.path] ??= {});
    methods[operation.method.toLowerCase()] = describeOperation(name, operation, answers[name] ?? {});
  }
  paths["/live"] = { get: LIVE_STREAM_OPERATION };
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

export function formatAllowedRoles({ roles }: OperationAccess): string {
  if (roles === "public") return "anybody";
  return roles.length === EVERY_ROLE.length ? "every role" : ["owner", ...roles].join(", ");
}

function describeOperation(name: string, operation: Operation, answer: JsonSchema): OpenApiOperation {
  const { method, path, description, roles, creates } = operation;
  const { properties = {}, required = [] } = z.toJSONSchema(operation.input, { io: "input" });
  const fields = Object.entries(properties) as [string, JsonSchema][];
  const isInPath = (field: string) => path.includes(`{${field}}`);
  const inBody = method === "GET" ? [] : fields.filter(([field]) => !isInPath(field));
  const needed = required.filter((field) => !isInPath(field));
  const body: JsonSchema = {
    type: "object",
    properties: Object.fromEntries(inBody),
    required: needed,
    additionalProperties: false,
  };
  const key = { name: "Idempotency-Key", in: "header", required: false, schema: { type: "string" } as const };

  return {
    operationId: name,
    summary: description,
    description: `Open to ${formatAllowedRoles(operation)}.`,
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
    responses: { ...describeResponses(creates ? 201 : 200, answer), default: REFUSED_RESPONSE },
  };
}

/** Describes an operation's successful responses, with the statuses and content types that the HTTP layer sends. */
function describeResponses(status: number, answer: JsonSchema): OpenApiOperation["responses"] {
  const forms = answer.anyOf ?? [answer];
  const typeOf = (form: JsonSchema) =>
    form.format === "binary" ? "*/*" : form.type === "string" ? "text/markdown" : "application/json";
  const content = Object.fromEntries(
    forms.filter((form) => form.type !== "null").map((schema) => [typeOf(schema), { schema }]),
  );
  return {
    [status]: { description: "Done.", content },
    ...(forms.some((form) => form.type === "null") && { 204: { description: "There is none." } }),
  };
}

function viewSchemas() {
  const registry = z.registry<{ id: string }>();
  const views = {
    problem,
    ...agenda,
    ...auth,
    ...cards,
    ...effects,
    ...history,
    ...intake,
    ...messages,
    ...guardrails,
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
  // Each output is wrapped in an object, because it may be a view that is already registered under its own name.
  for (const [name, { output }] of Object.entries<Operation>(operations))
    registry.add(z.object({ answer: output }), { id: name });

  // Converting the schemas as input leaves objects open to extra fields, so that later versions can add some.
  const { schemas } = z.toJSONSchema(registry, { io: "input", uri: (id) => SCHEMA_REF_PREFIX + id });
  const named: Record<string, JsonSchema> = {};
  const answers: Record<string, JsonSchema> = {};
  for (const [id, { $id: _id, $schema: _dialect, ...schema }] of Object.entries(schemas)) {
    if (isOperationName(id)) answers[id] = schema.properties?.answer as JsonSchema;
    else named[id] = schema;
  }
  return { named, answers };
}
