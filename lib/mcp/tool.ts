import { z } from "zod";
import type { CallOptions, Client } from "@/lib/client/client";
import type { Operation } from "@/lib/contracts/operation";
import { type Input, type OperationName, operations, type Output } from "@/lib/contracts/operations";
import type { Me } from "@/lib/contracts/views/people";
import { roleAllows } from "@/lib/domain/authority/access";
import type { Role } from "@/lib/domain/authority/actor";

export interface Tool {
  name: string;
  description: string;
  /** The roles that are shown it. The server decides what each may really do. */
  roles: readonly Role[];
  /** It is also shown to whoever has this from a grant alone, and never to one who lacks it. */
  needs: OperationName;
  /** `adds` leaves what is there alone; `changes` can replace it. */
  effect: "reads" | "adds" | "changes";
  input: z.ZodObject;
  /** Each part of the answer is a text, or a value to be sent as JSON. */
  run(client: Client, args: never, options: CallOptions): Promise<unknown[]>;
}

export function tool<I extends z.ZodObject>(
  declared: Omit<Tool, "input" | "run"> & {
    input: I;
    run(client: Client, args: z.input<I>, options: CallOptions): Promise<unknown[]>;
  },
): Tool {
  // Clients repeat a request whose answer was lost.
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

/** A tool that is one operation under another name, with a shorter answer. */
export function toolFor<N extends OperationName>(
  operation: N,
  {
    brief,
    ...declared
  }: Pick<Tool, "name" | "roles"> &
    Partial<Pick<Tool, "description" | "effect" | "input">> & { brief: (answer: Output<N>) => unknown },
): Tool {
  const { description, method, input }: Operation = operations[operation];
  return tool({
    needs: operation,
    description,
    input,
    effect: method === "GET" ? "reads" : "adds",
    ...declared,
    run: async (client, args, options) => [brief(await client(operation, args as Input<N>, options))],
  });
}

/** Every byte of a listing is paid for in each of a model's turns, and a refusal names the limits anyway. */
const UNSAID = [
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

export function listing({ name, description, input, effect }: Tool) {
  const schema = JSON.stringify(z.toJSONSchema(input, { io: "input" }), (key, value: unknown) =>
    UNSAID.includes(key) ? undefined : value,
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

export function isShown({ roles, needs }: Tool, me: Me): boolean {
  const operation: Operation = operations[needs];
  if (operation.needsNoGrant) return me.mayDelegate;
  return (
    me.actions.includes(needs) &&
    (me.role === "owner" || roles.includes(me.role) || !roleAllows(me.role, operation))
  );
}
