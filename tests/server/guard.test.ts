import { once } from "node:events";
import { request } from "node:http";
import { Server } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { listenOnLoopback } from "@/lib/runtime/listen";
import { useSharedServer } from "../support/shared-server";
import { createHttpCaller, expectOk } from "../support/server";

const server = useSharedServer();

/** `fetch` will not send a Host of our choosing. */
async function statusWith(path: string, headers: Record<string, string>): Promise<number> {
  const [response] = await once(
    request(server.url + path, { headers: { ...server.key.headers, ...headers } }).end(),
    "response",
  );
  response.resume();
  return response.statusCode;
}

test.each<[Record<string, string>, number]>([
  [{ host: "localhost:1" }, 200],
  [{ host: "127.0.0.1" }, 200],
  [{ host: "[::1]:4870", origin: "http://[::1]:4870" }, 200],
  [{ host: "docket.example" }, 403],
  [{ host: "localhost.example" }, 403],
  [{ host: "docket.example", origin: "http://docket.example" }, 403],
  [{ host: "docket.example", "x-forwarded-host": "localhost" }, 403],
  [{ host: "localhost:4870", origin: "http://localhost:3000" }, 403],
  [{ origin: "null" }, 403],
])("a request with %j is answered %i, for routes, pages and files alike", async (headers, status) => {
  for (const path of ["/api/v1/me", "/sign-in", "/icon.svg"])
    expect(await statusWith(path, headers)).toBe(status);
});

test.each(["/", "/board", "/review", "/leases", "/settings", "/vault", "/vault/Note.md", "/t/T-1", "/c/C-1"])(
  "the page %s shows nothing to a stranger",
  async (path) => {
    await expectOk(server.key("POST", "/tasks", { title: "A private errand", plannedOn: "2027-01-01" }));
    const response = await fetch(server.url + path, { redirect: "manual" });
    expect([response.status, response.headers.get("location")]).toEqual([307, "/sign-in"]);
    expect(await response.text()).not.toContain("private errand");
  },
);

test("pages forbid framing and inline script, and the cookie is out of scripts' reach", async () => {
  const policy = (await fetch(`${server.url}/sign-in`)).headers.get("content-security-policy");
  expect(policy).toMatch(/script-src 'nonce-[^']+' 'strict-dynamic';.*frame-ancestors 'none'/);
  const { code } = await expectOk(server.key("POST", "/sign-in-links"));
  const { headers } = await createHttpCaller(server.url)("POST", "/sign-in", { code });
  expect(headers.get("set-cookie")).toMatch(/^docket_\w+=.*HttpOnly; SameSite=Lax/);
  expect(headers.get("access-control-allow-origin")).toBeNull();
});

test("the listener binds only the two loopback addresses", async () => {
  const listen = vi.spyOn(Server.prototype, "listen");
  onTestFinished(() => listen.mockRestore());
  await (await listenOnLoopback(0, () => undefined)).close();
  expect(listen.mock.calls.map(([, address]) => address)).toEqual(["127.0.0.1", "::1"]);
});
