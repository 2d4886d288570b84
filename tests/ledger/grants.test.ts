import { describe, expect, test } from "vitest";
import { addSeconds, HOUR_SECONDS } from "@/lib/domain/agenda/time";
import { openTestApp, expectRefusal, getRefusalCode } from "../support/test-app";
import { READY_TASK_INPUT, createReadyTask, claimAndSubmit } from "../support/work";
import { addAgentWithoutGrants, giveGrant, listVisibleTitles, WORKER_ACTIONS } from "../support/grants";

describe("a grant", () => {
  test("takes what it leaves out from its holder's role, and is named by each event that it allows", async () => {
    const app = await openTestApp();
    const ant = await app.agent("Ant", "observer");
    const id = await createReadyTask(app.owner);
    expect(await getRefusalCode(ant("claimTask", { id }))).toBe("forbidden");

    const grant = await giveGrant(app.owner, ant, ["claimTask"]);
    expect(grant).toMatchObject({
      parentId: null,
      maxRisk: "high",
      maxSensitivity: "normal",
      depth: 0,
      state: "live",
    });
    await ant("claimTask", { id });
    expect((await app.owner("listEvents", { stream: id })).items.at(-1).grantId).toBe(grant.id);
  });

  test("reaches its domains, cases and tasks and nothing else, in lists, counts and search alike", async () => {
    const app = await openTestApp();
    const { owner } = app;
    const ant = await addAgentWithoutGrants(app, "Ant");
    expect(await getRefusalCode(ant("listTasks"))).toBe("forbidden");
    const [named, other] = [
      await owner("createCase", { title: "Item named" }),
      await owner("createCase", { title: "Item other" }),
    ];
    await createReadyTask(owner, { title: "Item life", domain: "life" });
    await createReadyTask(owner, { title: "Item in case", caseId: named.id });
    const one = await createReadyTask(owner, { title: "Item one", caseId: other.id });
    const outside = await createReadyTask(owner, { title: "Item outside", caseId: other.id, priority: "P0" });

    await giveGrant(owner, ant, [...WORKER_ACTIONS, "listCases", "search"], {
      targets: { domains: ["life"], cases: [named.ref], tasks: [one] },
    });
    expect(await listVisibleTitles(ant)).toEqual(["Item in case", "Item life", "Item one"]);
    expect(await listVisibleTitles(ant, "listCases")).toEqual(["Item named"]);
    expect((await ant("search", { q: "item" })).total).toBe(4);
    expect(await ant("getTask", { id: one })).toMatchObject({ case: null, caseId: null });
    expect(await getRefusalCode(ant("claimTask", { id: outside }))).toBe("not_found");
    expect((await ant("claimNext")).title).toBe("Item life");
  });

  test("limits the fields that can be set, and where a card can be put", async () => {
    const app = await openTestApp();
    const { owner } = app;
    const ant = await app.agent("Ant", "observer");
    const id = await createReadyTask(owner);
    await giveGrant(owner, ant, ["updateTask", "createTask"], {
      fields: ["priority", "domain"],
      targets: { domains: ["work"] },
    });

    expect((await ant("updateTask", { id, priority: "P0", expectedVersion: 1 })).priority).toBe("P0");
    expect((await expectRefusal(ant("updateTask", { id, priority: "P1", title: "Mine" }))).detail).toContain(
      "set title",
    );
    expect(await getRefusalCode(ant("updateTask", { id, domain: "life" }))).toBe("forbidden");
    expect(await getRefusalCode(ant("createTask", { title: "Out", domain: "life" }))).toBe("forbidden");
    expect((await ant("createTask", { title: "In" })).domain).toBe("work");
  });

  test("limits the fields of an appointment as it does a card's", async () => {
    const app = await openTestApp();
    const ant = await addAgentWithoutGrants(app, "Ant");
    const { id } = await app.owner("addAppointment", {
      title: "Dentist",
      on: "2027-06-01",
      sensitivity: "normal",
    });
    await giveGrant(app.owner, ant, ["updateAppointment"], { fields: ["title"] });

    expect((await ant("updateAppointment", { id, title: "Hygienist" })).title).toBe("Hygienist");
    expect(await getRefusalCode(ant("updateAppointment", { id, domain: "life" }))).toBe("forbidden");
  });

  test("does not add up with another", async () => {
    const app = await openTestApp({ notes: { "Health/Teeth.md": "Floss" } });
    const { owner } = app;
    await owner("updateSettings", { folderRules: { Health: "restricted" } });
    const ant = await app.agent("Ant", "operator");
    const { id } = await owner("createTask", { title: "Teeth", sensitivity: "restricted" });
    await giveGrant(owner, ant, ["getTask", "getNote"], {
      targets: { tasks: [id], folders: ["Health"] },
      maxSensitivity: "restricted",
    });

    expect((await ant("getTask", { id })).nextActions).toEqual([]);
    expect((await ant("getNote", { path: "Health/Teeth.md" })).body).toBe("Floss");
    expect(await getRefusalCode(ant("updateTask", { id, title: "Mine" }))).toBe("forbidden");
    expect(
      await getRefusalCode(ant("writeNote", { action: "log", path: "Health/Teeth.md", text: "Mine" })),
    ).toBe("forbidden");
    expect(await listVisibleTitles(ant)).toEqual([]);
  });

  test("must name restricted work, and never reaches highly restricted work", async () => {
    const app = await openTestApp();
    const { owner } = app;
    const ant = await app.agent("Ant");
    const risky = await createReadyTask(owner, {
      title: "Risky",
      riskLevel: "restricted",
      reviewGate: "human_before_and_after_effect",
    });
    const secret = await createReadyTask(owner, { title: "Secret", sensitivity: "restricted" });
    const sealed = await createReadyTask(owner, { title: "Sealed", sensitivity: "highly_restricted" });
    const most = { maxRisk: "restricted", maxSensitivity: "highly_restricted" };

    await giveGrant(owner, ant, WORKER_ACTIONS, most);
    expect(await listVisibleTitles(ant)).toEqual(["Risky"]);
    expect(await getRefusalCode(ant("claimTask", { id: risky }))).toBe("not_eligible");
    expect(await ant("claimNext")).toBeNull();

    await giveGrant(owner, ant, WORKER_ACTIONS, { ...most, targets: { tasks: [risky, secret, sealed] } });
    expect(await listVisibleTitles(ant)).toEqual(["Risky", "Secret"]);
    expect((await claimAndSubmit(ant, secret)).taskStatus).toBe("submitted");
    expect((await ant("claimNext")).taskId).toBe(risky);
  });

  test("with folders is all of the vault that its holder has", async () => {
    const app = await openTestApp({
      notes: {
        "Projects/Roof.md": "Slate [[Bank]]",
        "Money/Bank.md": "Slate [[Roof]]",
        "Money/scan.txt": "x",
      },
    });
    const ant = await addAgentWithoutGrants(app, "Ant");
    await giveGrant(app.owner, ant, ["getNote", "search", "listNotes", "writeNote", "getAttachment"], {
      targets: { folders: ["projects/"] },
    });

    expect(await ant("getNote", { path: "Projects/Roof.md" })).toMatchObject({
      links: [{ resolved: null }],
      backlinkCount: 0,
    });
    expect([(await ant("search", { q: "slate" })).total, (await ant("listNotes")).total]).toEqual([1, 1]);
    expect(await getRefusalCode(ant("getAttachment", { path: "Money/scan.txt" }))).toBe("not_found");
    expect((await ant("writeNote", { action: "log", path: "Projects/Roof.md", text: "Tiles" })).state).toBe(
      "written",
    );
    expect(await getRefusalCode(ant("writeNote", { action: "create", path: "Money/New.md" }))).toBe(
      "forbidden",
    );
  });

  test.each(["agent", "person"] as const)(
    "lets any %s take the owner's step only by naming it",
    async (kind) => {
      const app = await openTestApp();
      const { owner } = app;
      const ant = await app[kind]("Ant", "observer");
      const draft = async (more = {}) =>
        (await owner("createTask", { ...READY_TASK_INPUT, status: "draft", ...more })).id;
      const id = await draft();
      await giveGrant(owner, ant, ["moveTask"]);
      expect(await getRefusalCode(ant("moveTask", { id, to: "ready" }))).toBe("forbidden");

      await giveGrant(owner, ant, ["step:draft:ready"], { maxRisk: "low" });
      expect((await ant("getTask", { id })).nextActions.map(({ to }: any) => to)).toEqual(["ready"]);
      expect((await ant("moveTask", { id, to: "ready" })).status).toBe("ready");
      expect(await getRefusalCode(ant("moveTask", { id, to: "cancelled", reason: "No" }))).toBe("forbidden");
      expect(
        await getRefusalCode(ant("moveTask", { id: await draft({ riskLevel: "medium" }), to: "ready" })),
      ).toBe("forbidden");
    },
  );

  test("expires by the clock, and no lease outlasts it", async () => {
    const app = await openTestApp();
    const ant = await app.agent("Ant", "observer");
    const expiresAt = addSeconds(app.now(), HOUR_SECONDS);
    await giveGrant(app.owner, ant, WORKER_ACTIONS, { expiresAt });
    const claim = await ant("claimTask", { id: await createReadyTask(app.owner) });
    expect((await ant("heartbeat", { id: claim.id })).leaseUntil).toBe(expiresAt);
    app.advanceClock(HOUR_SECONDS);
    expect(await getRefusalCode(ant("heartbeat", { id: claim.id }))).toBe("forbidden");
    expect((await ant("getTask", { id: claim.taskId })).status).toBe("ready");
    expect((await ant("listGrants")).items[1].state).toBe("expired");
  });

  test("loses its claim when the task leaves its reach", async () => {
    const app = await openTestApp();
    const ant = await app.agent("Ant", "observer");
    await giveGrant(app.owner, ant, WORKER_ACTIONS, { targets: { domains: ["work"] } });
    const { taskId } = await ant("claimTask", { id: await createReadyTask(app.owner) });
    expect((await app.owner("updateTask", { id: taskId, domain: "life" })).runs[0].ending).toBe("revoked");
  });

  test.each([
    [{ actions: [] }, "invalid_input"],
    [{ actions: ["fly"] }, "invalid_input"],
    [{ fields: ["colour"] }, "invalid_input"],
    [{ targets: { domains: ["moon"] } }, "invalid_input"],
    [{ targets: { tasks: ["T-9"] } }, "not_found"],
    [{ expiresAt: "2020-01-01T00:00:00Z" }, "invalid_input"],
    [{ holderId: "Owner" }, "invalid_input"],
    [{ actions: ["createSignInLink"] }, "grant_widens"],
    [{ standing: { effect: "send", target: "x" } }, "invalid_input"],
  ])("with %j is refused as %s", async (more, code) => {
    const app = await openTestApp();
    expect(await getRefusalCode(giveGrant(app.owner, await app.agent("Ant"), ["getTask"], more))).toBe(code);
  });
});
