import { expect, test } from "vitest";
import { DAY, MINUTE } from "@/lib/domain/agenda/time";
import { openDesk, refusal, refusedAs } from "../support/desk";
import { READY, ready, work } from "../support/work";

test("a sign-in link works once, and not for long", async () => {
  const desk = await openDesk();
  const [used, old] = [await desk.key("createSignInLink"), await desk.key("createSignInLink")];
  expect(await refusedAs(desk.withToken(used.code)("getMe"))).toBe("unauthenticated");
  await desk.nobody("signIn", { code: used.code });
  expect(await refusedAs(desk.nobody("signIn", { code: used.code }))).toBe("unauthenticated");
  desk.pass(10 * MINUTE);
  expect(await refusedAs(desk.nobody("signIn", { code: old.code }))).toBe("unauthenticated");
});

test("a sign-in ends after thirty days of disuse, or when it is ended", async () => {
  const desk = await openDesk();
  const editor = await desk.person("Editor");
  for (const use of ["getMe", "markSeen", "getMe"] as const) {
    desk.pass(29 * DAY);
    await editor(use);
  }
  expect(await refusedAs(desk.owner("getMe"))).toBe("unauthenticated");
  await editor("endSignIn", { id: (await editor("listSignIns")).items[0].id });
  expect(await refusedAs(editor("getMe"))).toBe("unauthenticated");
});

test("a replaced token stops working, and its agent keeps its claim", async () => {
  const desk = await openDesk();
  const ant = await desk.agent("Ant");
  const { id } = await ant("claimTask", { id: await ready(desk.owner) });
  const { token } = await desk.owner("replaceToken", { id: ant.id });
  expect(await refusedAs(ant("heartbeat", { id }))).toBe("unauthenticated");
  expect((await desk.withToken(token)("heartbeat", { id })).holder.id).toBe(ant.id);
});

test("a paused agent gets no claims, and a retired one nothing at all", async () => {
  const desk = await openDesk();
  const ant = await desk.agent("Ant");
  await ready(desk.owner);
  await desk.owner("updateParticipant", { id: ant.id, paused: true });
  expect(await refusedAs(ant("claimNext"))).toBe("not_eligible");
  await desk.owner("retireParticipant", { id: ant.id });
  expect(await refusedAs(ant("getMe"))).toBe("unauthenticated");
  expect((await desk.owner("listGrants")).items[1]).toMatchObject({
    holderId: ant.id,
    revokedAt: desk.now(),
  });
  expect((await desk.agent("Ant")).id).not.toBe(ant.id);
});

test("work that is too sensitive for an agent does not exist for it", async () => {
  const desk = await openDesk({ notes: { "Teeth.md": "Floss" } });
  const { owner } = desk;
  const ant = await desk.agent("Ant");
  const reads = async () =>
    Promise.all([
      ...(
        [
          "listCases",
          "listTasks",
          "listLeases",
          "listHandoffs",
          "listReviewQueue",
          "listEvents",
          "getCatchUp",
          "claimNext",
        ] as const
      ).map((name) => ant(name)),
      ant("getNote", { path: "Teeth.md" }),
      ant("listRuns", { id: owner.id }),
    ]);
  const before = await reads();
  const unknown = await refusal(ant("getTask", { id: "T-1" }));

  const hidden = { sensitivity: "restricted", dueOn: "2027-03-01", noteRefs: [{ path: "Teeth.md" }] };
  const { id: caseId } = await owner("createCase", { title: "Teeth", ...hidden });
  const make = async () => (await owner("createTask", { ...READY, ...hidden, caseId })).id;
  await work(owner, await make());
  await owner("revokeClaim", { id: (await owner("claimTask", { id: await make() })).id });

  expect(await reads()).toEqual(before);
  expect(await refusal(ant("getTask", { id: "T-1" }))).toEqual(unknown);
});
