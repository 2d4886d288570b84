import { describe, expect, test } from "vitest";
import { addSeconds, DAY, HOUR } from "@/lib/domain/agenda/time";
import { openDesk, refusal, refusedAs, type Desk, type Participant } from "../support/desk";
import { contents, expectSound } from "../support/invariants";
import { READY, ready, REPORT, review, work } from "../support/work";

const WORK = [
  "getTask",
  "listTasks",
  "getPacket",
  "claimTask",
  "claimNext",
  "heartbeat",
  "submit",
  "requestEffect",
];

function give(giver: Participant, holder: Participant, actions: string[], more = {}) {
  return giver("issueGrant", { holderId: holder.id, actions, ...more });
}

/** An agent whose role has been revoked, so that it has only what it is given. */
async function bare(desk: Desk, name: string) {
  const agent = await desk.agent(name, "observer");
  await desk.owner("revokeGrant", { id: (await agent("listGrants")).items[0].id, reason: "Too wide" });
  return agent;
}

const titles = async (reader: Participant, name: "listTasks" | "listCases" = "listTasks") => {
  const { items, total } = await reader(name);
  expect(total).toBe(items.length);
  return items.map(({ title }: any) => title).sort();
};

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

describe("delegation", () => {
  async function chainOfThree() {
    const desk = await openDesk();
    const [ant, bee, cat] = [
      await desk.agent("Ant", "observer"),
      await desk.agent("Bee", "observer"),
      await desk.agent("Cat", "observer"),
    ];
    const limits = {
      targets: { domains: ["work"], folders: ["Projects"] },
      fields: ["title"],
      maxRisk: "medium",
      maxSensitivity: "normal",
      expiresAt: addSeconds(desk.now(), 9 * DAY),
    };
    const actions = [...WORK, "reviewSubmission"];
    const top = await give(desk.owner, ant, actions, { ...limits, depth: 2 });
    const middle = await give(ant, bee, actions, { parentId: top.id });
    const low = await give(bee, cat, actions);
    return { desk, ant, bee, cat, limits, top, middle, low };
  }

  test("inherits what it leaves out, one step shallower", async () => {
    const { limits, middle, low } = await chainOfThree();
    expect(low).toMatchObject({ ...limits, parentId: middle.id, depth: 0 });
  });

  test.each([
    { actions: ["getTask", "createCase"] },
    { actions: ["addAgent"] },
    { targets: { domains: ["work", "life"] } },
    { targets: { folders: ["Projects 2"] } },
    { fields: ["title", "priority"] },
    { maxRisk: "high" },
    { maxSensitivity: "private" },
    { expiresAt: "2030-01-01T00:00:00Z" },
    { depth: 2 },
    { standing: { effect: "send", target: "all" } },
  ])("wider in %j is refused, recorded, and changes nothing", async (wider) => {
    const { desk, ant, cat, top } = await chainOfThree();
    const before = contents(desk.sqlite());
    const refused = await refusal(give(ant, cat, ["getTask"], { parentId: top.id, ...wider }));
    expect(refused).toMatchObject({ code: "grant_widens", errors: [{ path: Object.keys(wider)[0] }] });
    expect(contents(desk.sqlite())).toBe(before);
    expect((await desk.owner("listRefusals")).items).toMatchObject([
      { actor: { id: ant.id }, operation: "issueGrant", code: "grant_widens" },
    ]);
  });

  test("ends at depth 0, and a grant that is somebody else's or made up is nothing", async () => {
    const { desk, ant, cat, top, low } = await chainOfThree();
    const id = await ready(desk.owner);
    expect(await refusedAs(give(cat, ant, ["getTask"], { parentId: low.id }))).toBe("grant_widens");
    expect(await refusedAs(give(cat, ant, ["getTask"]))).toBe("forbidden");
    expect(await refusedAs(give(cat, ant, ["getTask"], { parentId: top.id }))).toBe("forbidden");
    for (const grantId of [top.id, "grant_made_up"])
      expect(await refusedAs(cat("claimTask", { id }, { grantId }))).toBe("forbidden");
    expect(await refusedAs(cat("claimTask", { id, grant: { ...top, holderId: cat.id } }))).toBe(
      "invalid_input",
    );
    expect(
      (await desk.owner("listRefusals", { actorId: cat.id })).items.map(({ times }: any) => times),
    ).toEqual([1, 2, 1, 1, 1]);
    expect((await cat("claimTask", { id }, { grantId: low.id })).holder.id).toBe(cat.id);
  });

  test("is ended from above by one record, with the claims that rest on it", async () => {
    const { desk, ant, bee, cat, top, middle, low } = await chainOfThree();
    const [own, lost] = [
      await ant("claimTask", { id: await ready(desk.owner) }),
      await cat("claimTask", { id: await ready(desk.owner) }),
    ];
    expect(await refusedAs(cat("revokeGrant", { id: low.id, reason: "Mine" }))).toBe("forbidden");
    expect(await refusedAs(bee("revokeGrant", { id: top.id, reason: "Above" }))).toBe("not_found");

    const revocation = await ant("revokeGrant", { id: middle.id, reason: "Finished" });
    expect(await desk.owner("getGrant", { id: low.id })).toMatchObject({ state: "revoked", revocation });
    expect(await refusedAs(cat("heartbeat", { id: lost.id }))).toBe("forbidden");
    expect(await desk.owner("getTask", { id: lost.taskId })).toMatchObject({
      status: "ready",
      handoffs: [{ ending: "revoked" }],
    });
    await ant("heartbeat", { id: own.id });
    expectSound(desk.sqlite());
  });

  test("keeps delegates and delegators from reviewing each other, even once it has ended", async () => {
    const { desk, ant, bee, cat, top } = await chainOfThree();
    const submission = await work(bee, await ready(desk.owner));
    await desk.owner("revokeGrant", { id: top.id, reason: "Finished" });
    for (const kin of [ant, cat]) {
      await give(desk.owner, kin, ["reviewSubmission"]);
      expect(await refusedAs(review(kin, submission))).toBe("self_review");
    }
    expect((await review(desk.owner, submission)).taskStatus).toBe("accepted");
  });

  test("can be read back for any past day", async () => {
    const { desk, cat, middle } = await chainOfThree();
    desk.pass(2 * DAY);
    await desk.owner("revokeGrant", { id: middle.id, reason: "Finished" });
    const held = async (on: string) => (await desk.owner("listGrants", { holderId: cat.id, on })).total;
    expect(await Promise.all(["2027-02-28", "2027-03-01", "2027-03-03", "2027-03-04"].map(held))).toEqual([
      0, 2, 2, 1,
    ]);
  });
});

test("a successor gets the open tasks, and neither the grants nor the right to review the work", async () => {
  const desk = await openDesk();
  const { owner } = desk;
  const [ant, bee] = [await desk.agent("Ant"), await desk.agent("Bee", "reviewer")];
  const submission = await work(ant, await ready(owner));
  const owed = await ready(owner, { assignee: "Ant" });
  expect(await refusedAs(owner("nameSuccessor", { id: ant.id, successorId: bee.id }))).toBe(
    "illegal_transition",
  );
  await owner("retireParticipant", { id: ant.id });
  expect((await owner("nameSuccessor", { id: ant.id, successorId: "Bee" })).successor.id).toBe(bee.id);

  expect((await owner("getTask", { id: owed })).assignee).toBe(bee.id);
  expect(await refusedAs(bee("claimTask", { id: owed }))).toBe("forbidden");
  expect(await refusedAs(review(bee, submission))).toBe("self_review");
  expect((await bee("listParticipants")).items.at(-1).predecessors).toMatchObject([{ name: "Ant" }]);
  expect((await bee("listRuns", { id: ant.id })).items[0].holder.name).toBe("Ant");
});

test("a new role replaces the old one, and ends the claims that rested on that", async () => {
  const desk = await openDesk();
  const ant = await desk.agent("Ant");
  const { taskId } = await ant("claimTask", { id: await ready(desk.owner) });
  await desk.owner("updateParticipant", { id: ant.id, role: "operator" });
  expect((await ant("getTask", { id: taskId })).status).toBe("ready");
  expect((await ant("listGrants")).items).toMatchObject([
    { role: "worker", state: "revoked" },
    { role: "operator", state: "live" },
  ]);
});

test("pausing all revokes every agent's claims and no person's, and holds for agents added later", async () => {
  const desk = await openDesk();
  const { owner } = desk;
  const ant = await desk.agent("Ant");
  const [theirs, mine] = [
    await ant("claimTask", { id: await ready(owner) }),
    await owner("claimTask", { id: await ready(owner) }),
  ];
  await desk.key("updateSettings", { agentsPaused: true });
  expect(await refusedAs(ant("submit", { id: theirs.id, ...REPORT }))).toBe("claim_revoked");
  expect(await refusedAs((await desk.agent("Bee"))("claimNext"))).toBe("not_eligible");
  await owner("heartbeat", { id: mine.id });
  await desk.key("updateSettings", { agentsPaused: false });
  expect((await ant("claimNext")).taskId).toBe(theirs.taskId);
});

test("a standing permission approves just its effect on its target, once each time, until it is revoked", async () => {
  const desk = await openDesk();
  const { owner } = desk;
  const [ant, bee] = [await desk.agent("Ant"), await desk.agent("Bee")];
  const asking = async (agent: Participant) => {
    const { id } = await agent("claimTask", {
      id: await ready(owner, { reviewGate: "human_before_effect", allowedEffects: ["send", "deploy"] }),
    });
    return (effect: string, target: string) =>
      agent("requestEffect", { id, effect, target, summary: "The digest" });
  };
  const standing = { standing: { effect: "send", target: "me@example.com" } };
  expect(await refusedAs(give(desk.key, ant, [], standing))).toBe("human_required");
  const grant = await give(owner, ant, [], standing);
  const ask = await asking(ant);

  const first = await ask("send", "me@example.com");
  expect(first).toMatchObject({
    state: "approved",
    grantId: grant.id,
    decidedBy: { id: owner.id },
    authenticatedBy: "standing",
  });
  await ant("markEffectUsed", { id: first.id });
  expect(await refusedAs(ant("markEffectUsed", { id: first.id }))).toBe("approval_required");
  expect((await owner("listRefusals")).items[0].code).toBe("approval_required");
  for (const other of [
    ask("send", "all@example.com"),
    ask("deploy", "me@example.com"),
    (await asking(bee))("send", "me@example.com"),
  ])
    expect((await other).state).toBe("pending");

  const unused = await ask("send", "me@example.com");
  await owner("revokeGrant", { id: grant.id, reason: "Enough" });
  expect(await refusedAs(ant("markEffectUsed", { id: unused.id }))).toBe("approval_required");
  expect((await ask("send", "me@example.com")).state).toBe("pending");
});

test("the owner's own effects have the risk that was given, which cannot shift under work that is ready", async () => {
  const desk = await openDesk();
  const { owner } = desk;
  const { id, effectiveRisk } = await owner("createTask", {
    ...READY,
    status: "draft",
    allowedEffects: ["water_plants"],
  });
  expect(effectiveRisk).toBe("high");
  expect(await refusedAs(desk.key("updateSettings", { ownEffects: { water_plants: "low" } }))).toBe(
    "human_required",
  );
  expect(await refusedAs(owner("updateSettings", { ownEffects: { deploy: "low" } }))).toBe("invalid_input");
  await owner("updateSettings", { ownEffects: { water_plants: "low" } });
  expect((await owner("moveTask", { id, to: "ready" })).effectiveRisk).toBe("low");
  expect((await refusal(owner("updateSettings", { ownEffects: {} }))).detail).toContain("T-1");
});

test("refusals are bounded for each participant, so that one cannot push out another's", async () => {
  const desk = await openDesk();
  const [ant, bee] = [await desk.agent("Ant"), await desk.agent("Bee")];
  await refusal(bee("createCase", { title: "Once" }));
  await refusal(desk.withToken("wrong")("listTasks"));
  for (let tries = 0; tries < 230; tries++) {
    desk.pass(2);
    await refusal(give(ant, bee, ["getTask"], { parentId: `grant_${tries}` }));
  }
  expect((await desk.owner("listRefusals")).total).toBe(202);
  expect((await desk.owner("listRefusals", { actorId: "Ant" })).items[0].detail).toContain("grant_229");
});
