// Every server on localhost is sent Docket's cookie. contract.test.ts tries it on each JSON route.
import { readdirSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { PACKAGE_ROOT } from "@/lib/runtime/root";
import { useSharedServer } from "../support/shared-server";
import { createHttpCaller, expectOk } from "../support/server";

const server = useSharedServer();
const MARKER = "zebrafinch";

test("no page holds any data, as HTML or as a payload for the router", async () => {
  await expectOk(server.key("POST", "/people", { name: MARKER, role: "reviewer" }));
  await expectOk(server.key("PATCH", "/settings", { domains: ["work", "life", MARKER] }));
  const { id } = await expectOk(server.key("POST", "/cases", { title: MARKER }));
  await expectOk(server.key("POST", "/tasks", { title: MARKER, caseId: id, dueOn: "2020-01-01" }));
  const pages = readdirSync(path.join(PACKAGE_ROOT, "app"), { recursive: true, encoding: "utf8" })
    .filter((file) => path.basename(file) === "page.tsx")
    .map((file) => `/${path.dirname(file)}`.replace(/\/\([\w-]+\)|\/\.$/g, "") || "/");
  const addresses = pages.map((page) =>
    page
      .replace("/c/[ref]", "/c/C-1")
      .replace("[ref]", "T-1")
      .replace("[[...page]]", "people")
      .replace("[...path]", "Note.md"),
  );
  expect(addresses).toEqual(expect.arrayContaining(["/", "/board", "/t/T-1", "/c/C-1", "/settings/people"]));

  for (const { headers } of [await server.signIn(), await server.signIn(MARKER)])
    for (const address of addresses)
      for (const [type, asked] of Object.entries({ "text/html": {}, "text/x-component": { rsc: "1" } })) {
        const response = await fetch(server.url + address, {
          headers: { cookie: headers.cookie!, ...asked },
        });
        expect([response.status, response.headers.get("content-type")], address).toEqual([
          200,
          expect.stringContaining(type),
        ]);
        expect(await response.text(), address).not.toContain(MARKER);
      }
});

test("the live stream needs both the cookie and its own proof, in a header", async () => {
  const [{ headers }, other] = [await server.signIn(), await server.signIn()];
  const { cookie = "", "docket-proof": proof = "" } = headers;
  const statusWith = async (sent: Record<string, string>, query = "") => {
    const response = await fetch(`${server.url}/api/v1/live${query}`, { headers: sent });
    await response.body?.cancel();
    return response.status;
  };
  expect(await statusWith({ cookie })).toBe(401);
  expect(await statusWith({ "docket-proof": proof })).toBe(401);
  expect(await statusWith({ ...other.headers, cookie })).toBe(401);
  expect(await statusWith({ cookie }, `?docket-proof=${proof}`)).toBe(401);
  expect(await statusWith(headers)).toBe(200);
});

test("what another program tries with a person's cookie is not held against that person", async () => {
  await expectOk(server.key("POST", "/people", { name: "Ida", role: "reviewer" }));
  const { headers } = await server.signIn("Ida");
  await createHttpCaller(server.url, { cookie: headers.cookie! })("POST", "/tasks", { title: "Not hers" });
  const { items } = await expectOk((await server.signIn())("GET", "/refusals"));
  expect(items).toMatchObject([{ operation: "createTask", actor: null }]);
});

test("a browser that signs in again is no finding, and one that has only its cookie is", async () => {
  const again = async (headers: Record<string, string>) => {
    const { code } = await expectOk(server.key("POST", "/sign-in-links", {}));
    const answer = await createHttpCaller(server.url, headers)("POST", "/sign-in", { code });
    return createHttpCaller(server.url, {
      cookie: answer.headers.get("set-cookie")!.split(";")[0]!,
      "docket-proof": answer.body.proof,
    });
  };
  const first = await server.signIn();
  const { total } = await expectOk(first("GET", "/findings"));
  const second = await again(first.headers);
  expect((await expectOk(second("GET", "/findings"))).total).toBe(total);
  await again({ cookie: second.headers.cookie! });
  expect((await expectOk(second("GET", "/findings"))).total).toBe(total + 1);
});
