import { describe, expect, test } from "vitest";
import { addSeconds, HOUR } from "@/lib/domain/agenda/time";
import { openDesk, refusal, refusedAs } from "../support/desk";
import { READY, ready, work } from "../support/work";
import { bare, give, titles, WORK } from "../support/grants";

describe("a grant", () => {
  test("takes what it leaves out from its holder's role, and is named by each event that it allows", async () => {
    const desk = await openDesk();
    const ant = await desk.agent("Ant", "observer");
    const id = await ready(desk.owner);
    expect(await refusedAs(ant("claimTask", { id }))).toBe("forbidden");

    const grant = await give(desk.owner, ant, ["claimTask"]);
    expect(grant).toMatchObject({
      parentId: null,
      maxRisk: "high",
      maxSensitivity: "private",
      depth: 0,
      state: "live",
    });
    await ant("claimTask", { id });
    expect((await desk.owner("listEvents", { stream: id })).items.at(-1).grantId).toBe(grant.id);
  });

  test("reaches its domains, cases and tasks and nothing else, in lists, counts and search alike", async () => {
    const desk = await openDesk();
    const { owner } = desk;
    const ant = await bare(desk, "Ant");
    expect(await refusedAs(ant("listTasks"))).toBe("forbidden");
    const [named, other] = [
      await owner("createCase", { title: "Item named" }),
      await owner("createCase", { title: "Item other" }),
    ];
    await ready(owner, { title: "Item life", domain: "life" });
    await ready(owner, { title: "Item in case", caseId: named.id });
    const one = await ready(owner, { title: "Item one", caseId: other.id });
    const outside = await ready(owner, { title: "Item outside", caseId: other.id, priority: "P0" });

    await give(owner, ant, [...WORK, "listCases", "search"], {
      targets: { domains: ["life"], cases: [named.ref], tasks: [one] },
    });
    expect(await titles(ant)).toEqual(["Item in case", "Item life", "Item one"]);
    expect(await titles(ant, "listCases")).toEqual(["Item named"]);
    expect((await ant("search", { q: "item" })).total).toBe(4);
    expect(await ant("getTask", { id: one })).toMatchObject({ case: null, caseId: null });
    expect(await refusedAs(ant("claimTask", { id: outside }))).toBe("not_found");
    expect((await ant("claimNext")).title).toBe("Item life");
  });

  test("limits the fields that can be set, and where a card can be put", async () => {
    const desk = await openDesk();
    const { owner } = desk;
    const ant = await desk.agent("Ant", "observer");
    const id = await ready(owner);
    await give(owner, ant, ["updateTask", "createTask"], {
      fields: ["priority", "domain"],
      targets: { domains: ["work"] },
    });

    expect((await ant("updateTask", { id, priority: "P0", expectedVersion: 1 })).priority).toBe("P0");
    expect((await refusal(ant("updateTask", { id, priority: "P1", title: "Mine" }))).detail).toContain(
      "set title",
    );
    expect(await refusedAs(ant("updateTask", { id, domain: "life" }))).toBe("forbidden");
    expect(await refusedAs(ant("createTask", { title: "Out", domain: "life" }))).toBe("forbidden");
    expect((await ant("createTask", { title: "In" })).domain).toBe("work");
  });

  test("limits the fields of an appointment as it does a card's", async () => {
    const desk = await openDesk();
    const ant = await bare(desk, "Ant");
    const { id } = await desk.owner("addAppointment", { title: "Dentist", on: "2027-06-01" });
    await give(desk.owner, ant, ["updateAppointment"], { fields: ["title"] });

    expect((await ant("updateAppointment", { id, title: "Hygienist" })).title).toBe("Hygienist");
    expect(await refusedAs(ant("updateAppointment", { id, domain: "life" }))).toBe("forbidden");
  });

  test("does not add up with another", async () => {
    const desk = await openDesk({ notes: { "Health/Teeth.md": "Floss" } });
    const { owner } = desk;
    await owner("updateSettings", { folderRules: { Health: "restricted" } });
    const ant = await desk.agent("Ant", "operator");
    const { id } = await owner("createTask", { title: "Teeth", sensitivity: "restricted" });
    await give(owner, ant, ["getTask", "getNote"], {
      targets: { tasks: [id], folders: ["Health"] },
      maxSensitivity: "restricted",
    });

    expect((await ant("getTask", { id })).nextActions).toEqual([]);
    expect((await ant("getNote", { path: "Health/Teeth.md" })).body).toBe("Floss");
    expect(await refusedAs(ant("updateTask", { id, title: "Mine" }))).toBe("forbidden");
    expect(await refusedAs(ant("writeNote", { action: "log", path: "Health/Teeth.md", text: "Mine" }))).toBe(
      "forbidden",
    );
    expect(await titles(ant)).toEqual([]);
  });

  test("must name restricted work, and never reaches highly restricted work", async () => {
    const desk = await openDesk();
    const { owner } = desk;
    const ant = await desk.agent("Ant");
    const risky = await ready(owner, {
      title: "Risky",
      riskLevel: "restricted",
      reviewGate: "human_before_and_after_effect",
    });
    const secret = await ready(owner, { title: "Secret", sensitivity: "restricted" });
    const sealed = await ready(owner, { title: "Sealed", sensitivity: "highly_restricted" });
    const most = { maxRisk: "restricted", maxSensitivity: "highly_restricted" };

    await give(owner, ant, WORK, most);
    expect(await titles(ant)).toEqual(["Risky"]);
    expect(await refusedAs(ant("claimTask", { id: risky }))).toBe("not_eligible");
    expect(await ant("claimNext")).toBeNull();

    await give(owner, ant, WORK, { ...most, targets: { tasks: [risky, secret, sealed] } });
    expect(await titles(ant)).toEqual(["Risky", "Secret"]);
    expect((await work(ant, secret)).taskStatus).toBe("submitted");
    expect((await ant("claimNext")).taskId).toBe(risky);
  });

  test("with folders is all of the vault that its holder has", async () => {
    const desk = await openDesk({
      notes: {
        "Projects/Roof.md": "Slate [[Bank]]",
        "Money/Bank.md": "Slate [[Roof]]",
        "Money/scan.txt": "x",
      },
    });
    const ant = await bare(desk, "Ant");
    await give(desk.owner, ant, ["getNote", "search", "listNotes", "writeNote", "getAttachment"], {
      targets: { folders: ["projects/"] },
    });

    expect(await ant("getNote", { path: "Projects/Roof.md" })).toMatchObject({
      links: [{ resolved: null }],
      backlinkCount: 0,
    });
    expect([(await ant("search", { q: "slate" })).total, (await ant("listNotes")).total]).toEqual([1, 1]);
    expect(await refusedAs(ant("getAttachment", { path: "Money/scan.txt" }))).toBe("not_found");
    expect((await ant("writeNote", { action: "log", path: "Projects/Roof.md", text: "Tiles" })).state).toBe(
      "written",
    );
    expect(await refusedAs(ant("writeNote", { action: "create", path: "Money/New.md" }))).toBe("forbidden");
  });

  test.each(["agent", "person"] as const)(
    "lets any %s take the owner's step only by naming it",
    async (kind) => {
      const desk = await openDesk();
      const { owner } = desk;
      const ant = await desk[kind]("Ant", "observer");
      const draft = async (more = {}) =>
        (await owner("createTask", { ...READY, status: "draft", ...more })).id;
      const id = await draft();
      await give(owner, ant, ["moveTask"]);
      expect(await refusedAs(ant("moveTask", { id, to: "ready" }))).toBe("forbidden");

      await give(owner, ant, ["step:draft:ready"], { maxRisk: "low" });
      expect((await ant("getTask", { id })).nextActions.map(({ to }: any) => to)).toEqual(["ready"]);
      expect((await ant("moveTask", { id, to: "ready" })).status).toBe("ready");
      expect(await refusedAs(ant("moveTask", { id, to: "cancelled", reason: "No" }))).toBe("forbidden");
      expect(
        await refusedAs(ant("moveTask", { id: await draft({ riskLevel: "medium" }), to: "ready" })),
      ).toBe("forbidden");
    },
  );

  test("expires by the clock, and no lease outlasts it", async () => {
    const desk = await openDesk();
    const ant = await desk.agent("Ant", "observer");
    const expiresAt = addSeconds(desk.now(), HOUR);
    await give(desk.owner, ant, WORK, { expiresAt });
    const claim = await ant("claimTask", { id: await ready(desk.owner) });
    expect((await ant("heartbeat", { id: claim.id })).leaseUntil).toBe(expiresAt);
    desk.pass(HOUR);
    expect(await refusedAs(ant("heartbeat", { id: claim.id }))).toBe("forbidden");
    expect((await ant("getTask", { id: claim.taskId })).status).toBe("ready");
    expect((await ant("listGrants")).items[1].state).toBe("expired");
  });

  test("loses its claim when the task leaves its reach", async () => {
    const desk = await openDesk();
    const ant = await desk.agent("Ant", "observer");
    await give(desk.owner, ant, WORK, { targets: { domains: ["work"] } });
    const { taskId } = await ant("claimTask", { id: await ready(desk.owner) });
    expect((await desk.owner("updateTask", { id: taskId, domain: "life" })).runs[0].ending).toBe("revoked");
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
    const desk = await openDesk();
    expect(await refusedAs(give(desk.owner, await desk.agent("Ant"), ["getTask"], more))).toBe(code);
  });
});
