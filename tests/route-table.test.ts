import path from "node:path";
import { format, resolveConfig } from "prettier";
import { expect, test } from "vitest";
import type { Operation } from "@/lib/contracts/operation";
import { operations } from "@/lib/contracts/operations";
import { ROOT } from "./support/server";

test("the route table agrees with the operations (`npx vitest run route-table --update` rewrites it)", async () => {
  const filepath = path.join(ROOT, "lib/contracts/route-table.ts");
  const routes = Object.entries<Operation>(operations).map(
    ([name, { method, path, creates, needsNoGrant }]) =>
      `${name}: ${JSON.stringify({ method, path, creates, needsNoGrant })},`,
  );
  const source = `// Written by tests/route-table.test.ts from the operations' declarations. Do not edit it.
    import type { Operation } from "./operation";
    import type { OperationName } from "./operations";

    type Route = Pick<Operation, "method" | "path" | "creates" | "needsNoGrant">;

    /**
     * Each operation's route without its schemas. Building those takes the start of every command from 0.15 s to
     * 0.4 s.
     */
    export const ROUTE_TABLE: Record<OperationName, Route> = {\n${routes.join("\n")}};`;
  await expect(await format(source, { ...(await resolveConfig(filepath)), filepath })).toMatchFileSnapshot(
    filepath,
  );
});
