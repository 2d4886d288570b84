"use server";

import { handleServerAction } from "@/lib/http/action";

/** The server action that runs any operation by name. The browser uses it to make changes. */
export async function performOperation(
  name: unknown,
  input: unknown,
  proof: unknown,
  idempotencyKey?: unknown,
  assertion?: unknown,
) {
  return await handleServerAction(name, input, proof, idempotencyKey, assertion);
}
