import { describe, expect, test } from "vitest";
import { addSeconds, DAY } from "@/lib/domain/agenda/time";
import { openDesk, refusal, refusedAs } from "../support/desk";
import { contents, expectSound } from "../support/invariants";
import { ready, review, work } from "../support/work";
import { give, WORK } from "../support/grants";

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
