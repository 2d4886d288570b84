import { writeFileSync } from "node:fs";
import nodePath from "node:path";
import { Validator } from "@seriousme/openapi-schema-validator";
import addFormats from "ajv-formats";
import Ajv from "ajv/dist/2020";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { authenticator } from "../support/authenticator";
import { hermesBoard } from "../support/hermes";
import { MAIL, PLAN } from "../support/items";
import { useServer } from "../support/running";
import { type Caller, caller, ok } from "../support/server";
import { EVIDENCE, READY, REPORT } from "../support/work";

const server = useServer({
  "Plan.md": "## Now\n- [ ] Call [[Plan]] [[Gone]]",
  "Ada.md": "---\nbirthday: 1992-02-29\n---\n",
  "a.svg": "<svg><script/></svg>",
});

test("the document is valid OpenAPI 3.1", async () => {
  const document = await ok(server.key("GET", "/openapi.json"));
  expect(await new Validator().validate(document)).toEqual({ valid: true });
  expect(document.openapi).toMatch(/^3\.1/);
});

test("every operation, called as the document says, answers as the document says", async () => {
  const document = await ok(server.key("GET", "/openapi.json"));
  const ajv = addFormats(new Ajv({ strict: false }));
  const expectToFit = (schema: object, value: unknown, what: string) => {
    const fits = ajv.compile({ ...schema, components: document.components });
    expect(fits(value) || fits.errors, what).toBe(true);
  };
  const unused = new Map<string, any>(
    Object.entries<object>(document.paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, op]) => [op.operationId, { ...op, path, method }]),
    ),
  );
  const all = new Map(unused);

  /** Knows only what the document tells it. */
  const as =
    ({ headers }: Caller) =>
    async (name: string, input: Record<string, any> = {}, status?: number) => {
      const { path, method, parameters, requestBody, responses } = all.get(name);
      const [url, body] = [
        new URL(
          server.url +
            document.servers[0].url +
            path.replace(/\{(\w+)\}/g, (_: string, key: string) => encodeURIComponent(input[key])),
        ),
        { ...input },
      ];
      for (const parameter of parameters.filter((known: any) => known.name in input)) {
        expectToFit(parameter.schema, input[parameter.name], `${name} ${parameter.name}`);
        if (parameter.in === "query") url.searchParams.set(parameter.name, input[parameter.name]);
        Reflect.deleteProperty(body, parameter.name);
      }
      expectToFit(
        requestBody?.content["application/json"].schema ?? { maxProperties: 0 },
        body,
        `${name}'s request`,
      );
      const response = await fetch(url, {
        method: method.toUpperCase(),
        headers,
        body: requestBody && JSON.stringify(body),
      });
      expect(status ? [String(status)] : Object.keys(responses), name).toContain(String(response.status));
      unused.delete(name);
      if (response.status === 204 || name === "live") return response.body?.cancel();

      const { content } = responses[response.status] ?? responses.default;
      const type = response.headers.get("content-type")!.split(";")[0]!;
      const value = type.endsWith("json") ? await response.json() : await response.text();
      expectToFit((content[type] ?? content["*/*"]).schema, value, `${name}'s answer`);
      return value;
    };

  const owner = as(await server.signIn());
  const added = await owner("addAgent", { name: "Ant", role: "worker" });
  const ant = as(server.withToken((await owner("replaceToken", { id: added.id })).token));
  const person = await owner("addPerson", { name: "Editor", role: "reviewer" });
  await as(caller(server.url))("signIn", {
    code: (await owner("createSignInLink", { name: "Editor" })).code,
  });
  await owner("updateSettings", { staleSeconds: 600 });
  await owner("checkVault", { rule: ["broken_link"] });
  await ant("claimNext", {}, 204);

  const card = await owner("createCase", { title: "Cutlery", summary: "[[Plan]]", dueOn: "2020-01-01" });
  await owner("updateCase", { id: card.id, priority: "P1" });
  const { id } = await owner("createTask", { ...READY, caseId: card.id, allowedEffects: ["draft"] });
  const { correlationId } = await owner("updateTask", { id, title: "Forks" }).then(
    async () => (await owner("listEvents", { stream: id, order: "recent" })).items[0],
  );
  await owner("undoChange", { id: correlationId });
  await owner("commentOnTask", { id, text: "Soon" });
  await owner("commentOnCase", { id: card.id, text: "Soon" });
  await ant("releaseClaim", { id: (await ant("claimNext")).id, reason: "Later" });
  const revoked = await owner("revokeClaim", { id: (await ant("claimTask", { id })).id });
  const handoff = await ant("noteHandoff", { id: revoked.id, note: "Half" });
  await owner("listHandoffs");
  await owner("dismissHandoff", { id: handoff.id });

  const claim = { id: (await ant("claimTask", { id, leaseSeconds: 60 })).id };
  await ant("claimTask", { id }, 409);
  await ant("postPlan", { ...claim, text: "Count" });
  await ant("heartbeat", { ...claim, progress: "Six" });
  await ant("reportModelCall", { ...claim, provider: "example", modelUsed: "large", costUsd: 0.5 });
  const evidence = await ant("addEvidence", { ...claim, ...EVIDENCE, type: "file", location: "a.svg" });
  for (const name of ["getEvidence", "getEvidenceFile"]) await owner(name, { id: evidence.id });
  for (const format of ["json", "markdown"]) await ant("getPacket", { id, format });
  const effect = {
    id: (await ant("requestEffect", { ...claim, effect: "draft", target: "a letter", summary: "One page" }))
      .id,
  };
  await owner("listReviewQueue");
  await owner("decideEffect", { ...effect, decision: "approve" });
  await ant("getEffect", { ...effect, waitSeconds: 1 });
  await ant("spendApproval", effect);
  await ant("addEvidence", { ...claim, ...EVIDENCE, type: "readback" });
  await owner("listLeases");
  const submission = await ant("submit", { ...claim, ...REPORT });
  await owner("listReviewQueue");
  await owner("reviewSubmission", { id: submission.id, decision: "approve", evidenceIds: [evidence.id] });
  await owner("moveTask", { id, to: "closed", closeout: { reason: "None" } });
  await owner("completeTask", { id: (await owner("trackLine", { path: "Plan.md", line: 2 })).id });
  await owner("getTask", { id });
  await owner("getCase", { id: card.id });
  await owner("listRuns", { id: added.id });

  const write = await owner("writeNote", { action: "create", title: "New", properties: { a: [1] } });
  for (const name of ["getNoteWrite", "undoNoteWrite"]) await owner(name, { id: write.id });
  for (const name of ["getNote", "locateNote"]) await owner(name, { path: "Plan.md" });
  await owner("resolveLink", { target: "plan" });
  await owner("getAttachment", { path: "a.svg" });
  await owner("search", { q: "plan" });
  await owner("saveTemplate", { name: "Mine", policy: { executionMode: "human_only" } });
  await owner("removeTemplate", { name: "Mine" });
  await owner("markSeen");
  const findings = (await owner("getCatchUp")).groups.at(-1).items;
  await owner("acknowledgeFindings", { ids: findings.map((finding: any) => finding.id) });
  await owner("endSignIn", { id: (await owner("listSignIns")).items.find((item: any) => !item.current).id });
  await owner("updateParticipant", { id: person.id, name: "Reader" });
  await owner("retireParticipant", { id: person.id });
  await owner("nameSuccessor", { id: person.id, successorId: added.id });
  const grant = await owner("issueGrant", {
    holderId: added.id,
    actions: ["getTask"],
    targets: { tasks: [id] },
  });
  await owner("revokeGrant", { id: grant.id, reason: "Done" });
  await owner("getGrant", { id: grant.id });
  await ant("createCase", { title: "Mine" }, 403);
  await owner("eraseText", { text: "Cutlery" });

  const voiceDatabase = nodePath.join(server.vault, "..", "transcriptions.db");
  new Sqlite(voiceDatabase)
    .exec(
      "create table transcriptions (id, text, created_at, deleted_at); insert into transcriptions values (1, 'Hello', '2027-01-01 10:00:00', null)",
    )
    .close();
  await owner("updateSettings", { voiceDatabase, autoSync: false });
  await owner("getTranscript", { id: "1" });
  const { items } = await owner("readFile", { name: "a.txt", content: btoa("I need to buy stamps") });
  await owner("fileItems", { items });
  await owner("prepareItem", { item: MAIL });
  const message = { id: (await owner("fileItem", { item: MAIL, plan: PLAN })).id };
  await owner("getMessage", message);
  await owner("decideProposal", { ...message, decision: "decline" });
  await owner("routeMessage", { ...message, plan: PLAN });
  await owner("correctMessage", { ...message, caseId: card.id });
  const [batch] = (await owner("listBatches")).items;
  const fixture = await owner("saveFixture", { id: batch.corrections[0].id });
  await owner("testFixtures");
  await owner("removeFixture", { id: fixture.id });
  await owner("undoBatch", { id: batch.id });
  await owner("getWatermark", { channel: "mail" });
  const rule = await owner("addRule", { when: { channel: "mail" }, then: { domain: "life" } });
  const { wording } = await owner("updateRule", { id: rule.id, then: { priority: "P1" } });
  await owner("confirmRule", { id: rule.id, wording });
  await owner("removeRule", { id: rule.id });
  const idea = await owner("addIdea", { title: "Spoon rack" });
  await owner("updateInboxItem", { id: idea.id, stage: "shaping" });
  await owner("fileInboxItem", { id: idea.id, as: "note" });

  await owner("updateSettings", { capacity: true, freeHours: { mon: 4 }, reviewDay: "fri" });
  const { title, fields } = await owner("readCapture", { text: "Bins every tue @home 5m" });
  const bins = { id: (await owner("createTask", { title, ...fields, caseId: card.id })).id };
  for (const name of ["completeTask", "skipOccurrence"]) await owner(name, bins);
  await owner("addGiftTask", { path: "Ada.md" });
  await owner("changeList", { id: card.id, heading: "To buy", add: ["Polish"] });
  const visit = {
    id: (
      await owner("addAppointment", { title: "Visit", repeat: { unit: "day" }, at: "09:00", exported: true })
    ).id,
  };
  await owner("updateAppointment", { ...visit, endsAt: "10:00" });
  for (const name of ["addPreparation", "getAppointment"]) await owner(name, visit);
  await owner("addAppointment", { title: "Fair", on: "2020-01-01" });
  await owner("createTask", { title: "Late", dueOn: "2020-01-01" });
  await owner("putAside");
  for (const view of all.get("listAgenda").parameters.find(({ name }: any) => name === "view").schema.enum)
    await owner("listAgenda", { view });
  for (const name of ["cancelAside", "archivePassed"]) await owner(name);
  const entry = await owner("trackTime", { minutes: 30, caseId: card.id });
  await owner("planWeek", { week: "current", focus: "Spoons", budgets: [{ caseId: card.id, minutes: 60 }] });
  await owner("getWeek", { week: "current" });
  await owner("removeTimeEntry", { id: entry.id });
  for (const { key } of (await owner("walkWeeklyReview", { start: "full" })).steps)
    await owner("walkWeeklyReview", { done: key });

  const board = hermesBoard(nodePath.join(server.vault, "..", "kanban.db"));
  const outside = {
    source: "hermes",
    externalId: board.addTask({ status: "running", claim_lock: "host:1" }),
  };
  board.close();
  const turn = (live: boolean) =>
    owner("updateSettings", {
      hermes: board.file,
      adapters: { command: { command: [process.execPath, "-e", "process.exit(124)"], live } },
    });
  await turn(false);
  await owner("bindTask", { ...bins, ...outside });
  await owner("bindCase", { id: card.id, ...outside });
  await owner("setContract", { id: "Ant", contract: { allowed: ["read"] } });
  await owner("runGuard");
  await owner("getTask", bins);
  await owner("unbindTask", bins);
  await owner("unbindCase", { id: card.id });
  await owner("archiveFindings", { ids: [(await owner("listFindings")).items[0].id] });
  await owner("runNudges");
  await turn(true);
  await owner("testAdapter", { id: "command" });
  await owner("settleDelivery", {
    id: (await owner("listDeliveries", { state: ["unknown"] })).items[0].id,
    decision: "leave",
  });

  const sheet = { kind: "csv", path: nodePath.join(server.vault, "..", "tasks.csv") };
  writeFileSync(sheet.path, "Title,Due\nOil the bench,never\n,2027-01-01\n");
  await owner("previewImport", sheet);
  await owner("continueImport", { id: (await owner("startImport", sheet)).batchId });
  for (const name of ["takeBackup", "runDoctor"]) await owner(name);
  await owner("exportLedger", { path: nodePath.join(server.vault, "..", "all.jsonl") });

  await owner("addPerson", { name: "Keyholder", role: "observer" });
  const keyholder = as(await server.signIn("Keyholder"));
  const registration = authenticator(server.url).create(await keyholder("getPasskeyOptions"));
  const passkey = await keyholder("enrolPasskey", { label: "Laptop", registration });
  await keyholder("startRecovery");
  await keyholder("cancelRecovery", {}, 403);
  await owner("removePasskey", { id: passkey.id });
  await keyholder("cancelRecovery");
  for (const [name, { method }] of unused) if (method === "get") await owner(name);
  await owner("makeVault", { vaultPath: server.vault });

  expect([...unused.keys()]).toEqual([]);
});

test("an attachment is served where it cannot run script", async () => {
  const { headers } = await fetch(`${server.url}/api/v1/attachments?path=a.svg`, {
    headers: server.key.headers,
  });
  expect([headers.get("content-security-policy"), headers.get("x-content-type-options")]).toEqual([
    expect.stringMatching(/^sandbox;/),
    "nosniff",
  ]);
});

test("a caller that hangs up while waiting gets no claim, and one over its limit gets Retry-After", async () => {
  const [owner, gone] = [await server.signIn(), await server.agent("Gone")];
  const waiting = {
    method: "POST",
    headers: gone.headers,
    body: '{"waitSeconds": 55}',
    signal: AbortSignal.timeout(300),
  };
  await expect(fetch(`${server.url}/api/v1/claims`, waiting)).rejects.toThrow("timeout");
  await ok(owner("PATCH", "/settings", { writesPerMinute: 1 }));
  const { id } = await ok(owner("POST", "/tasks", READY));
  const { status, headers } = await gone("POST", "/claims");
  expect([status, Number(headers.get("retry-after")) > 0]).toEqual([429, true]);
  expect((await ok(owner("GET", `/tasks/${id}`))).runs).toEqual([]);
});
