import * as z from "zod";
import type { ApiCallOptions, ApiClient } from "@/lib/client/client";
import type { Operation } from "@/lib/contracts/operation";
import { type OperationName, operations, type OperationOutput } from "@/lib/contracts/operations";
import type { CurrentUserView } from "@/lib/contracts/views/people";
import { roleAllowsOperation } from "@/lib/domain/grants/operation-access";
import type { Role } from "@/lib/domain/auth/actor";

export interface McpTool {
  name: string;
  description: string;
  /** The roles for which the tool is listed. The server enforces the real permissions. */
  roles: readonly Role[];
  /**
   * The operation that an agent must be allowed for this tool to be listed. An agent outside `roles` also sees the
   * tool if a grant gives it this operation and its role does not.
   */
  operation: OperationName;
  /** `reads` changes nothing, `adds` leaves existing data alone, and `changes` may overwrite it. */
  effect: "reads" | "adds" | "changes";
  input: z.ZodObject;
  /** Runs the tool and returns the parts of its result. A string is sent as it is, and any other value as JSON. */
  run(client: ApiClient, args: never, options: ApiCallOptions): Promise<unknown[]>;
}

interface ToolDeclaration<N extends OperationName, I>
  extends Pick<McpTool, "name" | "roles">, Partial<Pick<McpTool, "description" | "effect">> {
  input?: I;
  /** Shortens the operation's answer for the model. */
  brief?: (answer: OperationOutput<N>) => unknown;
  /** For a tool that does more than call its operation. */
  run?: (client: ApiClient, args: z.input<I>, options: ApiCallOptions) => Promise<unknown[]>;
}

// Every tool that writes accepts a key, because clients repeat a request whose response was lost.
const idempotencyKey = z
  .string()
  .regex(/^[ -~]{1,200}$/, "takes up to 200 ASCII characters")
  .optional();

/** Defines an MCP tool. Whatever its declaration leaves out is taken from the operation. */
export function defineTool<N extends OperationName, I extends z.ZodObject = (typeof operations)[N]["input"]>(
  operation: N,
  { brief = (answer) => answer, ...declared }: ToolDeclaration<N, I>,
): McpTool {
  const { description, method, input }: Operation = operations[operation];
  const tool: McpTool = {
    operation,
    description,
    input,
    effect: method === "GET" ? "reads" : "adds",
    run: async (client, args, options) => [brief(await client(operation, args, options))],
    ...declared,
  };
  return tool.effect === "reads" ? tool : { ...tool, input: tool.input.extend({ idempotencyKey }) };
}

/**
 * JSON Schema keywords that are left out of the tool list. The list costs tokens on every turn of a model, and the
 * error for invalid input states the limits anyway.
 */
const OMITTED_SCHEMA_KEYWORDS = [
  "$schema",
  "additionalProperties",
  "propertyNames",
  "pattern",
  "minLength",
  "maxLength",
  "minItems",
  "maxItems",
  "minimum",
  "maximum",
  "default",
];

export function toToolListEntry({ name, description, input, effect }: McpTool) {
  const schema = JSON.stringify(z.toJSONSchema(input, { io: "input" }), (key, value: unknown) =>
    OMITTED_SCHEMA_KEYWORDS.includes(key) ? undefined : value,
  );
  return {
    name,
    description,
    inputSchema: JSON.parse(schema) as { type: "object" },
    annotations: {
      readOnlyHint: effect === "reads",
      destructiveHint: effect === "changes",
      idempotentHint: effect === "reads",
      openWorldHint: false,
    },
  };
}

export function isToolListedFor({ roles, operation }: McpTool, me: CurrentUserView): boolean {
  if (operations[operation].needsNoGrant) return me.mayDelegate;
  return (
    me.actions.includes(operation) &&
    (me.role === "owner" || roles.includes(me.role) || !roleAllowsOperation(me.role, operations[operation]))
  );
}
