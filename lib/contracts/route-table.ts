import { keysOf, pick } from "@/lib/domain/values";
import type { Operation } from "./operation";
import { type OperationName, operations } from "./operations";

/** The build puts this value in place of the module, so that neither a command nor a page loads any schema to find a route. */
export const ROUTE_TABLE = Object.fromEntries(
  keysOf(operations).map((name) => [
    name,
    pick(operations[name], ["method", "path", "creates", "needsNoGrant"]),
  ]),
) as Record<OperationName, Pick<Operation, "method" | "path" | "creates" | "needsNoGrant">>;
