import { headers } from "next/headers";
import { isOperationName, type OperationName, operations, type Result } from "@/lib/contracts/operations";
import { refuse } from "@/lib/domain/decision";
import { runtime } from "@/lib/runtime/handle";
import { cookieCredentialOf } from "./credentials";

/** A server action is a public endpoint: nothing about its arguments can be assumed. */
export async function handleAction(
  name: unknown,
  input: unknown,
  proof: unknown,
  idempotencyKey: unknown,
  assertion: unknown,
): Promise<Result<OperationName>> {
  if (!isOperationName(name) || operations[name].roles === "public")
    return refuse("not_found", "There is no such action.", "Reload the page.");
  const credential = cookieCredentialOf(await headers(), typeof proof === "string" ? proof : undefined);
  return runtime().execute({
    name,
    credential,
    idempotencyKey: typeof idempotencyKey === "string" ? idempotencyKey : undefined,
    assertion: typeof assertion === "string" ? assertion : undefined,
    readInput: () => withoutUndefined(input),
  });
}

/** React can carry `undefined` and JSON cannot. Handlers are written for JSON. */
function withoutUndefined(input: unknown): unknown {
  try {
    return JSON.parse(JSON.stringify(input));
  } catch {
    return undefined;
  }
}
