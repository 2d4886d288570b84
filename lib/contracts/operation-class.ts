import type { OperationClass } from "@/lib/domain/guardrails/contract";
import type { Operation } from "./operation";
import { type OperationName, operations } from "./operations";

/** The first that matches the route counts, so a new operation has a class without a word here. */
const BY_ROUTE: [RegExp, OperationClass][] = [
  [/^\/(effects|proposals)\/.*\/decision$/, "approve"],
  [/\/(revocation|dismissal)$|^\/grants|^\/intake\/rules/, "administer"],
  [/\/comments$/, "comment"],
  [/\/reviews$/, "review"],
  [/^\/(claims|effects)|\/claims$/, "work"],
  [/^\/note/, "notes"],
  [/^\/(intake|messages|inbox|ideas)/, "file"],
];

/** They are posted, and still change no work. */
const ONLY_LOOK: OperationName[] = ["markSeen", "readItems", "prepareItem"];

export function classOf(name: OperationName): OperationClass {
  const operation: Operation = operations[name];
  if (operation.method === "GET" || ONLY_LOOK.includes(name)) return "read";
  const [, kind] = BY_ROUTE.find(([route]) => route.test(operation.path)) ?? [];
  return kind ?? (operation.roles.length === 0 ? "administer" : "edit");
}
