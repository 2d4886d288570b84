// Made from the declared operations and the pages on disk, so that a new one is tried without being listed here.
import { readdirSync } from "node:fs";
import path from "node:path";
import { beforeAll, expect, test, vi } from "vitest";
import { z } from "zod";
import type { Operation } from "@/lib/contracts/operation";
import { operations } from "@/lib/contracts/operations";
import { GIVEN_ROLES } from "@/lib/domain/authority/actor";
import { useServer } from "../support/running";
import { type Caller, ok, ROOT } from "../support/server";
import { EVIDENCE, READY, REPORT } from "../support/work";

const MARKER = "zzhidden";
const server = useServer({
  "Open.md": "Tooth care. See [[Teeth]], [[Bank]] and ![[scan.txt]]. #care",
  "Teeth.md": `---\nsensitivity: restricted\naliases: [${MARKER}]\n---\n# ${MARKER}\nTooth ${MARKER} [[Open]] #care\n- [ ] ${MARKER}`,
  "Money/Bank.md": `Tooth ${MARKER} [[Open]]\n- [ ] ${MARKER}`,
  [`Money/Tooth ${MARKER}.md`]: "Tooth [[Open]]",
  [`Money/Due ${MARKER}.md`]: `---\nbirthday: ${new Date().toISOString().slice(5, 10)}\n---\n- [ ] ${MARKER} 📅 2020-01-01`,
  "Money/scan.txt": MARKER,
});

/** Each hidden thing's name, with a name of the same form that nothing has. */
const hidden = new Map([
  ["Teeth.md", "Teeth2.md"],
  ["Money/Bank.md", "Money/Bank2.md"],
  ["Money/scan.txt", "Money/scan2.txt"],
]);
const open = ["Open.md"];
const readers: Record<string, Caller> = {};
const people: Caller[] = [];
let owner: Caller;

beforeAll(async () => {
  owner = await server.signIn();
  const post = (route: string, body: object = {}) => ok(owner("POST", route, body));
  const hide = (thing: any) => {
    hidden.set(thing.id, `${thing.id}0`);
    if (thing.ref) hidden.set(thing.ref, `${thing.ref}999`);
    return thing;
  };
  await ok(
    owner("PATCH", "/settings", { folderRules: { Money: "restricted", [`${MARKER}-folder`]: "restricted" } }),
  );
  await vi.waitUntil(async () => (await ok(owner("GET", "/vault"))).state === "ready", 20_000);

  const noteRefs = [{ path: "Open.md" }];
  const openCase = await post("/cases", { title: "Tooth care", noteRefs });
  const trusted = await server.agent("Trusted");
  const words = { title: `Tooth ${MARKER}`, summary: MARKER, tags: [MARKER], noteRefs, dueOn: "2020-01-01" };
  const secretCase = hide(await post("/cases", { ...words, sensitivity: "restricted" }));
  const sealed = hide(
    await post("/tasks", { ...words, sensitivity: "highly_restricted", caseId: openCase.id }),
  );
  await post(`/tasks/${sealed.id}/transitions`, {
    to: "waiting",
    wait: { on: MARKER, chaseOn: "2020-01-01" },
  });
  const actions = (await ok(trusted("GET", "/grants"))).items[0].actions;
  hide(
    await post("/grants", {
      holderId: trusted.id,
      actions,
      targets: { cases: [secretCase.id] },
      maxSensitivity: "restricted",
    }),
  );

  const claimed = async () => {
    const policy = { nextAction: MARKER, allowedEffects: ["send"], reviewGate: "human_before_effect" };
    const task = hide(await post("/tasks", { ...READY, ...words, ...policy, caseId: secretCase.id }));
    await post(`/tasks/${task.id}/comments`, { text: MARKER });
    return hide(await ok(trusted("POST", `/tasks/${task.id}/claims`)));
  };
  const [held, released, submitted] = [await claimed(), await claimed(), await claimed()];
  await ok(trusted("POST", `/claims/${held.id}/heartbeat`, { progress: MARKER }));
  hide(
    await ok(
      trusted("POST", `/claims/${held.id}/effects`, { effect: "send", target: MARKER, summary: MARKER }),
    ),
  );
  hide(await ok(trusted("POST", `/claims/${held.id}/evidence`, { ...EVIDENCE, location: MARKER })));
  await ok(trusted("POST", `/claims/${released.id}/release`, { reason: MARKER }));
  hide((await ok(owner("GET", "/handoffs"))).items[0]);
  hide(await ok(trusted("POST", `/claims/${submitted.id}/submission`, { ...REPORT, summary: MARKER })));
  hide(await post("/note-writes", { action: "log", path: "Teeth.md", text: MARKER }));

  await ok(owner("PATCH", "/settings", { capacity: true }));
  await ok(owner("PATCH", `/cases/${secretCase.id}/lists`, { heading: MARKER, add: [MARKER] }));
  await ok(owner("PATCH", "/weeks/current", { budgets: [{ caseId: secretCase.id, minutes: 5 }] }));
  hide(await post("/time-entries", { minutes: 5, caseId: secretCase.id, text: MARKER }));
  const visit = hide(
    await post("/appointments", {
      title: MARKER,
      repeat: { unit: "day" },
      caseId: secretCase.id,
      exported: true,
    }),
  );
  hide(await post(`/appointments/${visit.id}/preparation`));

  const item = { channel: "mail", title: `Tooth ${MARKER}`, text: MARKER };
  await post("/intake/rules", {
    when: { words: MARKER },
    then: { sensitivity: "restricted", caseId: secretCase.id },
  });
  hide(
    await post("/intake", {
      item,
      plan: {
        entities: [{ name: "Open", path: "Open.md" }],
        case: { id: openCase.id },
        tasks: [{ title: MARKER }],
      },
    }),
  );
  hide(
    await post("/intake", { item: { ...item, externalId: "asks" }, plan: { question: { text: MARKER } } }),
  );
  hide((await ok(owner("GET", "/inbox"))).items[0]);
  hide(
    await post("/intake", {
      item: { ...item, channel: "calendar", occurredAt: new Date(Date.now() + 3_600_000).toISOString() },
    }),
  );
  await ok(owner("PATCH", "/settings", { autoSync: false, aliases: { [MARKER]: "Teeth.md" } }));
  hide(
    await post("/intake", { item: { ...item, externalId: "proposed" }, plan: { case: { title: MARKER } } }),
  );

  // Open work that touches the hidden work in every way that it can.
  const linked = {
    ...READY,
    title: "Tooth care",
    tags: ["care"],
    caseId: openCase.id,
    noteRefs: [...noteRefs, { path: "Teeth.md" }],
  };
  const waiting = await post("/tasks", { ...linked, dependsOn: [sealed.id, held.taskId] });
  const cited = await post("/tasks", linked);
  const claim = await post(`/tasks/${cited.id}/claims`);
  for (const [type, location] of [
    ["note", "Teeth.md"],
    ["file", "Teeth.md"],
    ["file", "Money/scan.txt"],
  ])
    open.push((await post(`/claims/${claim.id}/evidence`, { ...EVIDENCE, type, location })).id);
  open.push(openCase.ref, waiting.ref, cited.ref, claim.id, trusted.id, "Owner");

  for (const role of GIVEN_ROLES) {
    readers[role] = await server.agent(role, role);
    await post("/people", { name: `Person ${role}`, role });
    people.push(await server.signIn(`Person ${role}`));
  }
  // As wide as a grant can be without naming anything.
  const widest = await server.agent("Widest", "observer");
  const grantable = Object.entries<Operation>(operations).filter(
    ([, { roles, grantable }]) => grantable ?? roles.length > 0,
  );
  await post("/grants", {
    holderId: widest.id,
    actions: grantable.map(([name]) => name),
    maxRisk: "restricted",
    maxSensitivity: "restricted",
    depth: 1,
  });
  readers.widest = widest;
}, 60_000);

/** The marker, and any hidden id or ref that the request did not itself contain. */
function leaksIn(answer: string, asked: string): string[] {
  const names = [...hidden.keys()].filter((name) => !name.includes(".") && !asked.includes(name));
  return [MARKER, ...names].filter((name) => new RegExp(`(?<![\\w-])${name}(?!\\d)`).test(answer));
}

const NAMING = [
  "id",
  "path",
  "target",
  "stream",
  "caseId",
  "holderId",
  "messageId",
  "person",
  "parentId",
  "dependsOn",
  "after",
  "from",
];

/** The least input that the operation takes, with `name` in one field that can name something. */
function requestsFor({ input, method, path: route }: Operation, name: string) {
  const { properties = {}, required = [] } = z.toJSONSchema(input, { io: "input" }) as any;
  const sample = (schema: any): unknown =>
    schema.enum?.[0] ??
    ({ integer: 1, number: 1, boolean: false, array: [], object: {} } as any)[schema.type] ??
    "Tooth";
  const least = Object.fromEntries(required.map((field: string) => [field, sample(properties[field])]));
  if (properties.q) least.q = "tooth";
  if (properties.action) Object.assign(least, { action: "log", text: "Tooth" });
  if (properties.item) least.item = { channel: "mail", title: "Tooth", text: "Can you look at T-1 and C-2?" };
  if (properties.week) least.week = "current";
  if (properties.exported) least.on = "2020-01-01";
  if (properties.actions) least.actions = ["getTask"];

  // In some reads these are a cursor and a date, and a name there would only be refused.
  const namesNothing = method === "GET" ? ["after", ...(properties.to ? ["from"] : [])] : [];
  const naming = NAMING.filter((field) => field in properties && !namesNothing.includes(field));
  return (naming.length > 0 ? naming : [undefined]).map((field) => {
    const fields = {
      ...least,
      ...(field && field !== "id" && properties.id && { id: open[5] }),
      ...(field && { [field]: properties[field].type === "array" ? [name] : name }),
    };
    const address = route.replace(
      /\{(\w+)\}/g,
      (_, key) => [encodeURIComponent(fields[key]), Reflect.deleteProperty(fields, key)][0] as string,
    );
    return method === "GET"
      ? { address: `${address}?${new URLSearchParams(fields)}` }
      : { address, body: JSON.stringify(fields) };
  });
}

async function answerTo(
  { headers }: Caller,
  method: string,
  { address, body }: { address: string; body?: string },
) {
  const response = await fetch(`${server.url}/api/v1${address}`, { method, headers, body });
  return { ok: response.ok, text: `${response.status} ${await response.text()}` };
}

const OPERATIONS = Object.entries<Operation>(operations).filter(([, { roles }]) => roles !== "public");

test("the probe finds the marker for the owner, so that its silence for others means something", async () => {
  const found = new Set<string>();
  for (const [name, operation] of OPERATIONS.filter(([, { method }]) => method === "GET"))
    for (const thing of [...hidden.keys(), ...open])
      for (const request of requestsFor(operation, thing))
        if (!found.has(name) && (await answerTo(owner, "GET", request)).text.includes(MARKER))
          found.add(name);
  expect([...found]).toEqual(
    expect.arrayContaining([
      "getCase",
      "getTask",
      "getPacket",
      "getNote",
      "getAttachment",
      "getEvidence",
      "getEvidenceFile",
      "getEffect",
      "getCatchUp",
      "getSettings",
      "listTasks",
      "listEvents",
      "listLeases",
      "listHandoffs",
      "listRuns",
      "listReviewQueue",
      "listNotes",
      "listGrants",
      "getMessage",
      "listInbox",
      "listAppointments",
      "getAppointment",
      "exportCalendar",
      "getBriefing",
      "getWeek",
      "listAgenda",
      "listActiveCases",
      "listLists",
      "search",
    ]),
  );
}, 60_000);

test("no page shows hidden work to another person", async () => {
  const pages = readdirSync(path.join(ROOT, "app"), { recursive: true, encoding: "utf8" })
    .filter((file) => path.basename(file) === "page.tsx")
    .map((file) => `/${path.dirname(file)}`.replace(/\/\(\w+\)|\/\.$/g, "") || "/");
  const names = [...hidden.keys(), ...open].filter((name) => /^[CT]-|\.md$/.test(name));
  const addresses = pages.flatMap((page) =>
    page.includes("[")
      ? names.map((name) => page.replace(/\[.*\]/, name))
      : [page, `${page}?q=tooth&view=tasks`],
  );
  const read = async ({ headers }: Caller, address: string) =>
    (await fetch(server.url + address, { headers })).text();

  let shownToOwner = 0;
  for (const address of addresses) {
    shownToOwner += Number((await read(owner, address)).includes(MARKER));
    for (const person of people) expect(leaksIn(await read(person, address), address), address).toEqual([]);
  }
  expect(shownToOwner).toBeGreaterThan(10);
}, 120_000);

test("the live stream, replayed from the start, says nothing of hidden work", async () => {
  const { id } = await ok(owner("POST", "/tasks", { title: "The end" }));
  for (const { headers } of Object.values(readers)) {
    const stream = await fetch(`${server.url}/api/v1/live`, {
      headers: { ...headers, "last-event-id": "0" },
    });
    let text = "";
    for await (const chunk of stream.body!.pipeThrough(new TextDecoderStream()))
      if ((text += chunk).includes(id)) break;
    expect(leaksIn(text, "")).toEqual([]);
  }
});

// Reads first, since the writes change the open work.
test.each(OPERATIONS.sort(([, a], [, b]) => Number(b.method === "GET") - Number(a.method === "GET")))(
  "%s shows no agent hidden work, and refuses it just as it refuses what is not there",
  async (_, operation) => {
    const names =
      requestsFor(operation, "a")[0]?.address === requestsFor(operation, "b")[0]?.address &&
      operation.method === "GET"
        ? [""]
        : [...hidden.keys(), ...open];
    const allowed = Object.entries(readers).filter(
      ([role]) => role === "widest" || role === operation.roles.at(-1),
    );
    for (const [role, reader] of allowed)
      for (const name of names)
        for (const [index, request] of requestsFor(operation, name).entries()) {
          const asked = `${role} ${JSON.stringify(request)}`;
          const answer = await answerTo(reader, operation.method, request);
          expect(leaksIn(answer.text, asked), asked).toEqual([]);

          const absent = hidden.get(name);
          if (!absent || (answer.ok && operation.method !== "GET")) continue;
          const twin = await answerTo(reader, operation.method, requestsFor(operation, absent)[index]!);
          expect(answer.text, asked).toBe(twin.text.replaceAll(absent, name));
        }
  },
  60_000,
);
