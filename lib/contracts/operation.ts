import type { z } from "zod";
import type { Access } from "@/lib/domain/authority/access";

export interface Operation extends Access {
  description: string;
  method: "GET" | "POST" | "PATCH" | "DELETE";
  /** Under the API's root. Each `{name}` is a field of the input. */
  path: string;
  /** Path, query and body together. */
  input: z.ZodObject;
  /** Null is sent as 204, a text as Markdown, and a file as itself. */
  output: z.ZodType;
  /** Answers 201. */
  creates?: boolean;
  /** The answer holds a credential, so it is not kept for retries. */
  showsOnce?: boolean;
  /** The one field that is not searched for secrets. */
  mayHoldSecret?: string;
  /** Its handler masks secrets, so they are not refused. */
  masksSecrets?: boolean;
  /** Its body has the limit of an intake item. */
  large?: boolean;
}

export function operation<I extends z.ZodObject, O extends z.ZodType>(
  declaration: Operation & { input: I; output: O },
): Omit<Operation, "input" | "output"> & { input: I; output: O } {
  return declaration;
}

export const EVERY_ROLE = ["observer", "reviewer", "worker", "operator"] as const;
export const OWNER_ONLY = [] as const;
