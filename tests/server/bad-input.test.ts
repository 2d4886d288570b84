import { once } from "node:events";
import { Agent, request } from "node:http";
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import type { Operation } from "@/lib/contracts/operation";
import { operations } from "@/lib/contracts/operations";
import { useSharedServer } from "../support/shared-server";
import { type HttpCaller, expectOk } from "../support/server";
import { READY_TASK_INPUT } from "../support/work";
import { sampleOf, sampleOrSoak } from "../support/sweep";

const server = useSharedServer({ "Note.md": "Words" });
let owner: HttpCaller;
beforeAll(async () => {
  owner = await server.signIn();
  await expectOk(owner("POST", "/tasks", READY_TASK_INPUT));
  await expectOk(owner("POST", "/cases", { title: "Kitchen" }));
});

const task = (fields: object) => ({ title: "Milk", ...fields });

test.each<[string, string, unknown, number, string, string]>([
  ["malformed JSON", "POST /tasks", '{"title": ', 400, "invalid_input", "not valid JSON"],
  ["a list for a body", "POST /tasks", "[]", 400, "invalid_input", "not a JSON object"],
  ["no title", "POST /tasks", {}, 400, "invalid_input", '"title" is required'],
  ["a blank title", "POST /tasks", { title: " \n" }, 400, "invalid_input", "cannot be empty"],
  ["a long title", "POST /tasks", { title: "x".repeat(501) }, 400, "invalid_input", "500"],
  ["a long summary", "POST /tasks", task({ summary: "x".repeat(100_001) }), 400, "invalid_input", "100,000"],
  ["half a character", "POST /tasks", '{"title": "\\ud83d"}', 400, "invalid_input", "half of a character"],
  ["an unknown field", "POST /tasks", task({ colour: "red" }), 400, "invalid_input", '"colour"'],
  ["a read-only field", "PATCH /tasks/T-1", { status: "closed" }, 400, "invalid_input", '"status"'],
  [
    "an actor in the body",
    "POST /tasks",
    task({ createdBy: "somebody" }),
    400,
    "invalid_input",
    '"createdBy"',
  ],
  ["a prototype", "POST /tasks", '{"title": "a", "__proto__": {}}', 400, "invalid_input", "__proto__"],
  ["30 February", "POST /tasks", task({ dueOn: "2027-02-30" }), 400, "invalid_input", "not a real date"],
  [
    "29 February of a common year",
    "PATCH /cases/C-1",
    { dueOn: "2027-02-29" },
    400,
    "invalid_input",
    "not a real date",
  ],
  [
    "a time without a zone",
    "POST /tasks",
    task({ notBefore: "2027-03-01T09:00:00" }),
    400,
    "invalid_input",
    "not a real time",
  ],
  [
    "an unknown zone",
    "PATCH /settings",
    { timeZone: "Mars/Olympus" },
    400,
    "invalid_input",
    '", which is not a time zone that this machine knows',
  ],
  [
    "a path out of the vault",
    "GET /notes?path=..%2Fhome%2Fowner.key",
    undefined,
    400,
    "invalid_input",
    "inside the vault",
  ],
  ["a lease of no length", "POST /tasks/T-1/claims", { leaseSeconds: 0 }, 400, "invalid_input", "at least 1"],
  ["too large a page", "GET /tasks?limit=201", undefined, 400, "invalid_input", "200"],
  ["a made-up cursor", "GET /tasks?cursor=abc", undefined, 400, "invalid_input", "cursor"],
  ["an unknown filter", "GET /tasks?state=ready", undefined, 400, "invalid_input", '"state"'],
  ["a broken address", "GET /tasks/%E0%A4", undefined, 400, "invalid_input", "well-formed"],
  [
    "deep nesting",
    "POST /tasks",
    `{"title": ${"[".repeat(9000)}${"]".repeat(9000)}}`,
    400,
    "invalid_input",
    "32 levels",
  ],
  ["an oversized body", "POST /tasks", task({ summary: "x".repeat(1_100_000) }), 413, "too_large", "1 MB"],
  ["an unknown task", "GET /tasks/T-999", undefined, 404, "not_found", "T-999"],
  ["an unknown claim", "POST /claims/claim_1/heartbeat", {}, 404, "not_found", "claim_1"],
  ["an unknown route", "PUT /tasks/T-1", {}, 404, "not_found", "no route"],
  [
    "an illegal move",
    "POST /tasks/T-1/transitions",
    { to: "accepted" },
    409,
    "illegal_transition",
    "from ready to accepted",
  ],
  [
    "a stale version",
    "PATCH /tasks/T-1",
    { title: "New", expectedVersion: 9 },
    409,
    "version_conflict",
    "version 1",
  ],
  [
    "half a policy",
    "POST /tasks",
    task({ executionMode: "agent_prepare", status: "ready" }),
    422,
    "not_ready",
    "next action",
  ],
])("%s is refused by name, and changes nothing", async (_, route, body, status, code, words) => {
  const history = async () => (await expectOk(owner("GET", "/events?limit=1"))).total;
  const before = await history();
  const reply = await owner(...(route.split(" ") as [string, string]), body);
  expect(reply).toMatchObject({
    status,
    body: { status, code, detail: expect.stringContaining(words), hint: expect.stringMatching(/\w/) },
  });
  expect(reply.headers.get("content-type")).toBe("application/problem+json");
  if (status === 400)
    expect(reply.body.errors[0]).toEqual({ path: expect.any(String), message: expect.any(String) });
  expect(await history()).toBe(before);
});

test.each([
  ["with no declared length is cut off at the limit", 3_000_000, true, 413],
  ["from a stranger is not read", 900_000, false, 401],
])("a large body %s, and its connection still serves", async (_, size, signedIn, status) => {
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  const post = async (body: string, headers: object) => {
    const sent = request(`${server.url}/api/v1/tasks`, { agent, method: "POST", headers: { ...headers } });
    sent.write(body);
    const [response] = await once(sent.end(), "response");
    return response.resume().statusCode;
  };
  expect(await post("x".repeat(size), signedIn ? owner.headers : {})).toBe(status);
  expect(await post('{"title": "Next"}', owner.headers)).toBe(201);
  agent.destroy();
});

test("text comes back as it went in", async () => {
  const title = `'); drop table tasks; -- <script>$(date)</script> 桂林 שלום ${"🥄".repeat(400)}`;
  const { id } = await expectOk(owner("POST", "/tasks", `\uFEFF${JSON.stringify({ title })}`));
  expect((await expectOk(owner("GET", `/tasks/${id}`))).title).toBe(title);
});

describe("nothing that a client sends is answered with a server error", () => {
  const awkward = [
    "",
    "T-1",
    "C-1",
    "Owner",
    "ready",
    "Note.md",
    "0000-01-01",
    "9999-12-31",
    "9999-12-31T23:59:59-23:59",
    "\0",
    "'",
    "%",
    '"',
  ];
  const scalar = fc.oneof(
    fc.constantFrom<unknown>(...awkward, null, true, -1, 0, 1, 2 ** 53, 0.5),
    fc.string({ unit: "binary" }),
  );
  const value = fc.oneof(scalar, scalar, fc.array(scalar), fc.jsonValue({ maxDepth: 2 }));

  test.each(sampleOf(Object.entries<Operation>(operations), 30))(
    "%s",
    async (_name, { method, path, input }) => {
      const names = Object.keys(input.shape).filter((name) => !path.includes(`{${name}}`));
      const fields =
        names.length > 0 ? fc.dictionary(fc.constantFrom(...names), value, { maxKeys: 2 }) : fc.constant({});
      for (const [id, sent] of fc.sample(fc.tuple(fc.constantFrom("T-1", "C-1", "%00", "'"), fields), {
        seed: 4870,
        // An operation that takes nothing has only one request to try.
        numRuns: Object.keys(input.shape).length === 0 ? 1 : sampleOrSoak({ sample: 3, soak: 25 }),
      })) {
        const route = path.replace(/\{\w+\}/g, id);
        const query = new URLSearchParams(sent as Record<string, string>);
        const { status } = await (method === "GET"
          ? owner(method, `${route}?${query}`)
          : owner(method, route, sent));
        expect(status, `${method} ${route} ${JSON.stringify(sent)}`).toBeLessThan(500);
      }
      expect(server.errors()).toBe("");
    },
  );
});

test("HEAD is GET without its body, and a slash at the end changes nothing", async () => {
  const [got, head] = [await owner("GET", "/tasks/?limit=1"), await owner("HEAD", "/tasks?limit=1")];
  expect([got.status, got.body.items.length, head.status, head.body]).toEqual([200, 1, 200, null]);
  expect(head.headers.get("content-length")).toBe(String(Buffer.byteLength(JSON.stringify(got.body))));
});

test("a query reaches its operation as it was sent, whatever Next.js makes of its names and values", async () => {
  await expectOk(owner("POST", "/tasks", { title: "Ping 127.0.0.1" }));
  expect(JSON.stringify(await expectOk(owner("GET", "/search?q=127.0.0.1")))).toContain("Ping");
  expect((await expectOk(owner("GET", "/notes?path=Note.md"))).path).toBe("Note.md");
  expect((await owner("GET", "/tasks?path=me")).body.detail).toContain('"path"');
});

test.each(["GET ", "GET /", "OPTIONS /tasks", "POST /live", "POST //tasks", "GET /tasks//"])(
  "%s is no route",
  async (asked) => {
    const [method, route] = asked.split(" ");
    const { status } = await fetch(`${server.url}/api/v1${route}`, { method, headers: owner.headers });
    expect(status).toBe(404);
  },
);

test("a caller that hangs up in the middle of its body changes nothing, and is no fault", async () => {
  const total = async () => (await expectOk(owner("GET", "/tasks"))).total;
  const [before, errors] = [await total(), server.errors()];
  const sending = request(`${server.url}/api/v1/tasks`, { method: "POST", headers: owner.headers });
  const hungUp = once(sending, "error");
  await new Promise((sent) => sending.write('{"title": "Half"}', sent));
  await total();
  sending.destroy();
  await hungUp;
  expect([await total(), server.errors()]).toEqual([before, errors]);
});
