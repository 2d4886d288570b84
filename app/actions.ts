"use server";

import { handleAction } from "@/lib/http/action";

/** Every change that a person makes in the browser. */
export async function perform(
  name: unknown,
  input: unknown,
  proof: unknown,
  idempotencyKey?: unknown,
  assertion?: unknown,
) {
  return await handleAction(name, input, proof, idempotencyKey, assertion);
}
