import type * as z from "zod";
import type { OperationAccess } from "@/lib/domain/grants/operation-access";

export interface Operation extends OperationAccess {
  description: string;
  method: "GET" | "POST" | "PATCH" | "DELETE";
  /** The route, relative to the API's root. Each `{name}` in it is a field of the input. */
  path: string;
  /** The schema of the path parameters, query and body, combined into one object. */
  input: z.ZodObject;
  /** The schema of the response. Null is sent as status 204, a string as Markdown, and a file as its bytes. */
  output: z.ZodType;
  /** The operation creates something, so it responds with status 201. */
  creates?: boolean;
  /** The response contains a credential, so it is not stored for idempotent retries. */
  showsOnce?: boolean;
  /** The name of the one input field that is allowed to contain a secret. */
  mayHoldSecret?: string;
  /** The handler masks any secrets in the input, so the request is not refused for containing them. */
  masksSecrets?: boolean;
  /** The request body may be as large as an intake item, instead of having the usual size limit. */
  large?: boolean;
}

export function defineOperation<I extends z.ZodObject, O extends z.ZodType>(
  method: Operation["method"],
  path: string,
  declaration: Omit<Operation, "method" | "path"> & { input: I; output: O },
): Omit<Operation, "input" | "output"> & { input: I; output: O } {
  return { method, path, ...declaration };
}

// The owner may call every operation, so no list of roles names them.
export const EVERY_ROLE = ["observer", "reviewer", "worker", "operator"] as const;
export const OWNER_ONLY = [] as const;
