import assert from "node:assert/strict";
import path from "node:path";
import { sum } from "@/lib/domain/values";
import { writeFiles } from "../support/folders";
import { expectOk, startTestServer } from "../support/server";
import { READY_TASK_INPUT } from "../support/work";
import { assertVerified, randomFrom, SEED, served } from "./support";

const WRONG: unknown[] = [
  null,
  true,
  -1,
  0,
  0.5,
  2 ** 53,
  1e308,
  "",
  " ",
  "\0",
  "\ud800",
  "%",
  "'",
  '"',
  "../..",
  "__proto__",
  "0000-01-01",
  "9999-12-31",
  "2027-02-30",
  "9999-12-31T23:59:59-23:59",
  "x".repeat(600),
  [],
  [[]],
  [null],
  {},
  { constructor: null },
];
const RAW = [
  "",
  "{",
  "null",
  "[]",
  '"text"',
  "1e999",
  '{"__proto__":{"id":1}}',
  "\uFEFF{}",
  "[".repeat(5000),
];

/** Every route is sent what its own OpenAPI schema asks for, with one part made wrong. */
export function malformedRequests(folder: string, each: number): Promise<string> {
  const vault = writeFiles(path.join(folder, "vault"), { "Note.md": "- [ ] Oil it\n" });
  // Relative paths and `~` can then lead nowhere but into the scratch folder.
  return served(
    startTestServer(["--home", path.join(folder, "home"), "--vault", vault], { env: { HOME: folder } }),
    async (server) => {
      const random = randomFrom(SEED);
      const one = <T>(all: T[]) => all[random(all.length)]!;
      const [owner, ant] = [await server.signIn(), await server.agent("Ant")];
      await expectOk(owner("PATCH", "/settings", { writesPerMinute: 1e9 }));
      await expectOk(owner("POST", "/cases", { title: "Kitchen" }));
      const { paths, components } = await expectOk(owner("GET", "/openapi.json"));

      function valid(schema: any, name: string, depth = 0): unknown {
        if (schema.$ref) return valid(components.schemas[schema.$ref.split("/").at(-1)] ?? {}, name, depth);
        if (schema.anyOf ?? schema.oneOf) return valid(one(schema.anyOf ?? schema.oneOf), name, depth);
        if (schema.enum ?? schema.const) return one(schema.enum ?? [schema.const]);
        if (schema.type === "object") {
          const wanted = Object.keys(schema.properties ?? {}).filter(
            (key) =>
              !LEFT_ALONE.test(key) && (schema.required?.includes(key) || (depth < 3 && random(6) === 0)),
          );
          return Object.fromEntries(
            wanted.map((key) => [key, valid(schema.properties[key], key, depth + 1)]),
          );
        }
        if (schema.type === "array") return [valid(schema.items ?? {}, name, depth + 1)];
        if (schema.type === "integer" || schema.type === "number")
          return one([schema.minimum ?? 1, schema.maximum ?? 1, 1]);
        if (schema.type !== "string") return schema.type === "null" ? null : random(2) === 0;
        if (schema.format) return schema.format === "date" ? "2027-03-01" : "2027-03-01T09:00:00Z";
        return /caseId/.test(name)
          ? "C-1"
          : /path/i.test(name)
            ? "Note.md"
            : one(["T-1", "Ant", "work", "09:00", "Words"]);
      }
      function spoilt(value: unknown): unknown {
        const keys = typeof value === "object" && value !== null ? Object.keys(value) : [];
        if (keys.length === 0 || random(8) === 0) return one(WRONG);
        const key = one(keys);
        return Object.assign(Array.isArray(value) ? [] : {}, value, {
          [key]: random(8) === 0 ? undefined : spoilt((value as any)[key]),
        });
      }

      const statuses = new Map<number, number>();
      const routes = Object.entries<any>(paths).flatMap(([route, methods]) =>
        Object.entries<any>(methods).map(([method, described]) => ({
          route,
          method: method.toUpperCase(),
          ...described,
        })),
      );
      for (const { route, method, operationId, parameters, requestBody } of routes.filter(
        ({ route }) => route !== "/live",
      )) {
        const claim =
          route.startsWith("/claims/") &&
          (await expectOk(
            ant("POST", `/tasks/${(await expectOk(owner("POST", "/tasks", READY_TASK_INPUT))).id}/claims`),
          ));
        const as =
          claim && operationId !== "revokeClaim"
            ? ant
            : operationId === "signOut"
              ? await server.signIn()
              : owner;
        // These start a process, and take next to no input.
        for (let sent = 0; sent < (/Backup$|Doctor|Guard/.test(operationId) ? 2 : each); sent++) {
          const inPath = () =>
            random(5) === 0
              ? one(["%00", "%E0%A4%A", "'", "current", "x".repeat(300)])
              : (claim?.id ?? (route.startsWith("/cases") ? "C-1" : "T-1"));
          const asked = parameters.filter(
            (parameter: any) =>
              parameter.in === "query" &&
              !LEFT_ALONE.test(parameter.name) &&
              (parameter.required || random(2) === 0),
          );
          const query = asked.map(({ name, schema }: any) => [
            name,
            String(random(3) === 0 ? JSON.stringify(one(WRONG)).replaceAll('"', "") : valid(schema, name)),
          ]);
          const fields = requestBody ? valid(requestBody.content["application/json"].schema, "") : {};
          const body =
            method === "GET"
              ? undefined
              : random(10) === 0
                ? one(RAW)
                : JSON.stringify(random(4) === 0 ? fields : spoilt(fields));
          const address = `${route.replace(/\{\w+\}/g, inPath)}?${new URLSearchParams(query)}`;
          const response = await fetch(`${server.url}/api/v1${address}`, {
            method,
            headers: as.headers,
            body,
          });
          const text = await response.text();
          assert(
            response.status < 500,
            `${method} ${address} ${body?.slice(0, 500)} gave ${response.status} ${text} ${server.errors()}`,
          );
          statuses.set(response.status, (statuses.get(response.status) ?? 0) + 1);
        }
      }
      assert.equal(server.errors(), "");
      const total = sum([...statuses.values()]);
      assert(
        statuses.get(201)! > 0 && statuses.get(400)! > total / 10 && (statuses.get(401) ?? 0) < total / 20,
        JSON.stringify([...statuses]),
      );
      await assertVerified(server.home);
      return `${total} malformed requests to ${routes.length - 1} routes: no 5xx (${[...statuses]
        .sort()
        .map(([status, count]) => `${count} of ${status}`)
        .join(", ")})`;
    },
  );
}

/** These would make the server wait, shut the test out, or reach for a program or an address. */
const LEFT_ALONE =
  /^(waitSeconds|writesPerMinute|agentsPaused|domains|adapters|linear|leaseSeconds|runCapSeconds)$/;
