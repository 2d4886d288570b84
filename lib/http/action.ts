import { headers } from "next/headers";
import {
  isOperationName,
  type OperationName,
  operations,
  type OperationResult,
} from "@/lib/contracts/operations";
import { refuse } from "@/lib/domain/decision";
import { getRuntime } from "@/lib/runtime/handle";
import { tryOrUndefined } from "@/lib/domain/try";
import { readCookieCredential } from "./credentials";

/** Runs an operation for a server action. Anybody can call an action, so its arguments are untrusted. */
export async function handleServerAction(
  name: unknown,
  input: unknown,
  proof: unknown,
  idempotencyKey: unknown,
  assertion: unknown,
): Promise<OperationResult<OperationName>> {
  if (!isOperationName(name) || operations[name].roles === "public")
    return refuse("not_found", "There is no such action.", "Reload the page.");
  const credential = readCookieCredential(await headers(), typeof proof === "string" ? proof : undefined);
  return getRuntime().execute({
    name,
    credential,
    idempotencyKey: typeof idempotencyKey === "string" ? idempotencyKey : undefined,
    assertion: typeof assertion === "string" ? assertion : undefined,
    // Going through JSON drops `undefined` values, which React can send but the handlers do not expect.
    readInput: () => tryOrUndefined((): unknown => JSON.parse(JSON.stringify(input))),
  });
}
