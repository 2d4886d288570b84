import { describe, expect, test } from "vitest";
import { addSeconds, DAY_SECONDS } from "@/lib/domain/agenda/time";
import { openTestApp, expectRefusal, getRefusalCode } from "../support/test-app";
import { serialiseLedger, expectLedgerInvariants } from "../support/invariants";
import { createReadyTask, postReview, claimAndSubmit } from "../support/work";
import { giveGrant, WORKER_ACTIONS } from "../support/grants";

describe("delegation", () => {
  async function chainOfThree() {
    const app = await openTestApp();
    const [ant, bee, cat] = [
      await app.agent("Ant", "observer"),
      await app.agent("Bee", "observer"),
      await app.agent("Cat", "observer"),
    ];
    const limits = {
      targets: { domains: ["work"], folders: ["Projects"] },
      fields: ["title"],
      maxRisk: "medium",
      maxSensitivity: "normal",
      expiresAt: addSeconds(app.now(), 9 * DAY_SECONDS),
    };
    const actions = [...WORKER_ACTIONS, "reviewSubmission"];
    const top = await giveGrant(app.owner, ant, actions, { ...limits, depth: 2 });
    const middle = await giveGrant(ant, bee, actions, { parentId: top.id });
    const low = await giveGrant(bee, cat, actions);
    return { app, ant, bee, cat, limits, top, middle, low };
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
    const { app, ant, cat, top } = await chainOfThree();
    const before = serialiseLedger(app.sqlite());
    const refused = await expectRefusal(giveGrant(ant, cat, ["getTask"], { parentId: top.id, ...wider }));
    expect(refused).toMatchObject({ code: "grant_widens", errors: [{ path: Object.keys(wider)[0] }] });
    expect(serialiseLedger(app.sqlite())).toBe(before);
    expect((await app.owner("listRefusals")).items).toMatchObject([
      { actor: { id: ant.id }, operation: "issueGrant", code: "grant_widens" },
    ]);
  });

  test("ends at depth 0, and a grant that is somebody else's or made up is nothing", async () => {
    const { app, ant, cat, top, low } = await chainOfThree();
    const id = await createReadyTask(app.owner);
    expect(await getRefusalCode(giveGrant(cat, ant, ["getTask"], { parentId: low.id }))).toBe("grant_widens");
    expect(await getRefusalCode(giveGrant(cat, ant, ["getTask"]))).toBe("forbidden");
    expect(await getRefusalCode(giveGrant(cat, ant, ["getTask"], { parentId: top.id }))).toBe("forbidden");
    for (const grantId of [top.id, "grant_made_up"])
      expect(await getRefusalCode(cat("claimTask", { id }, { grantId }))).toBe("forbidden");
    expect(await getRefusalCode(cat("claimTask", { id, grant: { ...top, holderId: cat.id } }))).toBe(
      "invalid_input",
    );
    expect(
      (await app.owner("listRefusals", { actorId: cat.id })).items.map(({ times }: any) => times),
    ).toEqual([1, 2, 1, 1, 1]);
    expect((await cat("claimTask", { id }, { grantId: low.id })).holder.id).toBe(cat.id);
  });

  test("is ended from above by one record, with the claims that rest on it", async () => {
    const { app, ant, bee, cat, top, middle, low } = await chainOfThree();
    const [own, lost] = [
      await ant("claimTask", { id: await createReadyTask(app.owner) }),
      await cat("claimTask", { id: await createReadyTask(app.owner) }),
    ];
    expect(await getRefusalCode(cat("revokeGrant", { id: low.id, reason: "Mine" }))).toBe("forbidden");
    expect(await getRefusalCode(bee("revokeGrant", { id: top.id, reason: "Above" }))).toBe("not_found");

    const revocation = await ant("revokeGrant", { id: middle.id, reason: "Finished" });
    expect(await app.owner("getGrant", { id: low.id })).toMatchObject({ state: "revoked", revocation });
    expect(await getRefusalCode(cat("heartbeat", { id: lost.id }))).toBe("forbidden");
    expect(await app.owner("getTask", { id: lost.taskId })).toMatchObject({
      status: "ready",
      handoffs: [{ ending: "revoked" }],
    });
    await ant("heartbeat", { id: own.id });
    expectLedgerInvariants(app.sqlite());
  });

  test("keeps delegates and delegators from reviewing each other, even once it has ended", async () => {
    const { app, ant, bee, cat, top } = await chainOfThree();
    const submission = await claimAndSubmit(bee, await createReadyTask(app.owner));
    await app.owner("revokeGrant", { id: top.id, reason: "Finished" });
    for (const kin of [ant, cat]) {
      await giveGrant(app.owner, kin, ["reviewSubmission"]);
      expect(await getRefusalCode(postReview(kin, submission))).toBe("self_review");
    }
    expect((await postReview(app.owner, submission)).taskStatus).toBe("accepted");
  });

  test("can be read back for any past day", async () => {
    const { app, cat, middle } = await chainOfThree();
    app.advanceClock(2 * DAY_SECONDS);
    await app.owner("revokeGrant", { id: middle.id, reason: "Finished" });
    const held = async (on: string) => (await app.owner("listGrants", { holderId: cat.id, on })).total;
    expect(await Promise.all(["2027-02-28", "2027-03-01", "2027-03-03", "2027-03-04"].map(held))).toEqual([
      0, 2, 2, 1,
    ]);
  });
});
