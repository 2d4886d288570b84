import * as z from "zod";
import type { ApiCallOptions, ApiClient } from "@/lib/client/client";
import type { Operation } from "@/lib/contracts/operation";
import {
  type OperationInput,
  type OperationName,
  operations,
  type OperationOutput,
} from "@/lib/contracts/operations";
import type { CurrentUserView } from "@/lib/contracts/views/people";
import { roleAllowsOperation } from "@/lib/domain/grants/operation-access";
import type { Role } from "@/lib/domain/auth/actor";

export interface McpTool {
  name: string;
  description: string;
  /**
   * The roles for which this tool is listed. This affects only the listing: the server enforces the real permissions.
   */
  roles: readonly Role[];
  /**
   * The operation that an agent must be allowed for this tool to be listed. An agent outside `roles` also sees the
   * tool if a grant gives it this operation and its role does not.
   */
  requiredOperation: OperationName;
  /**
   * What the tool does to data: `reads` changes nothing, `adds` leaves existing data alone, and `changes` may
   * overwrite it.
   */
  effect: "reads" | "adds" | "changes";
  input: z.ZodObject;
  /** Runs the tool and returns the parts of its result. A string is sent as it is, and any other value as JSON. */
  run(client: ApiClient, args: never, options: ApiCallOptions): Promise<unknown[]>;
}

export function defineMcpTool<I extends z.ZodObject>(
  declared: Omit<McpTool, "input" | "run"> & {
    input: I;
    run(client: ApiClient, args: z.input<I>, options: ApiCallOptions): Promise<unknown[]>;
  },
): McpTool {
  // Every tool that writes accepts an idempotency key, because clients repeat a request whose response was lost.
  const input =
    declared.effect === "reads"
      ? declared.input
      : declared.input.extend({
          idempotencyKey: z
            .string()
            .regex(/^[ -~]{1,200}$/, "takes up to 200 ASCII characters")
            .optional(),
        });
  return { ...declared, input };
}

/** Defines an MCP tool that calls a single operation. `brief` shortens the operation's result for the model. */
export function mcpToolForOperation<N extends OperationName>(
  operation: N,
  {
    brief,
    ...declared
  }: Pick<McpTool, "name" | "roles"> &
    Partial<Pick<McpTool, "description" | "effect" | "input">> & {
      brief: (answer: OperationOutput<N>) => unknown;
    },
): McpTool {
  const { description, method, input }: Operation = operations[operation];
  return defineMcpTool({
    requiredOperation: operation,
    description,
    input,
    effect: method === "GET" ? "reads" : "adds",
    ...declared,
    run: async (client, args, options) => [
      brief(await client(operation, args as OperationInput<N>, options)),
    ],
  });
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

export function isToolListedFor({ roles, requiredOperation: needs }: McpTool, me: CurrentUserView): boolean {
  const operation: Operation = operations[needs];
  if (operation.needsNoGrant) return me.mayDelegate;
  return (
    me.actions.includes(needs) &&
    (me.role === "owner" || roles.includes(me.role) || !roleAllowsOperation(me.role, operation))
  );
}
