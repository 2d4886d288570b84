import { expect, test } from "vitest";
import { DAY_SECONDS } from "@/lib/domain/agenda/time";
import { WEEKLY_REVIEW_STEPS } from "@/lib/domain/agenda/weekly-review";
import { catchUpTitlesByGroup, itemTitles, createTodo } from "../support/agenda";
import { openTestApp, getRefusalCode } from "../support/test-app";

test("the full walk shows each step's things, and goes on after a restart", async () => {
  const app = await openTestApp({ notes: { "Inbox/Scrap.md": "Words" } });
  const { owner } = app;
  await owner("completeTask", await createTodo(owner, "Swept"));
  const { id } = await owner("createCase", { title: "Stepless" });
  await owner("createCase", { title: "Resting", lane: "paused" });
  await createTodo(owner, "Measure", {
    caseId: (await owner("createCase", { title: "Fine" })).id,
    dueOn: "2027-03-15",
  });
  await owner("moveTask", {
    ...(await createTodo(owner, "Quote")),
    to: "waiting",
    wait: { on: "Jo", chaseOn: "2027-02-28" },
  });
  await createTodo(owner, "Welsh", { someday: true });
  const { lists } = await owner("updateLists", { id, heading: "To buy", add: ["Nails"] });
  await owner("updateLists", { id, lines: [{ id: lists[0].lines[0].id, done: true }] });
  await owner("addAppointment", { title: "Fair", on: "2027-02-20" });

  const shown: Record<string, string[]> = {};
  let review = await owner("walkWeeklyReview", { start: "full" });
  while (review.step) {
    shown[review.step] = itemTitles(review);
    await owner("walkWeeklyReview", { [review.step === "done" ? "skip" : "done"]: review.step });
    if (review.step === "cases") await app.restart();
    review = await owner("getWeeklyReview");
  }
  expect(Object.entries(shown)).toEqual([
    ["inbox", ["Scrap"]],
    ["done", ["Swept"]],
    ["cases", ["Stepless", "Resting"]],
    ["waiting", ["Quote"]],
    ["ahead", ["Measure"]],
    ["someday", ["Welsh"]],
    ["plan", ["Measure"]],
    ["tidy", ["To buy", "Fair"]],
  ]);
  expect(review).toMatchObject({ form: null, lastFinishedOn: "2027-03-01" });
});

test("it is in the catch-up from its day until one is finished, and the short form will do", async () => {
  const app = await openTestApp({ now: "2027-03-05T09:00:00.000Z" });
  const { owner } = app;
  const isDueAfter = async (days: number) => (
    app.advanceClock(days * DAY_SECONDS),
    "weeklyReview" in (await catchUpTitlesByGroup(owner))
  );
  await owner("updateSettings", { reviewDay: "fri" });
  expect(await getRefusalCode(owner("walkWeeklyReview", { done: "inbox" }))).toBe("invalid_input");
  expect(await owner("walkWeeklyReview", { start: "short", skip: "inbox" })).toMatchObject({
    steps: [
      { key: "inbox", state: "skipped" },
      { key: "ahead", state: "open" },
    ],
    weekToPlan: "2027-W10",
  });
  expect(await getRefusalCode(owner("walkWeeklyReview", { done: "tidy" }))).toBe("invalid_input");
  expect(await isDueAfter(3)).toBe(true);
  await owner("walkWeeklyReview", { done: "ahead" });
  expect([await isDueAfter(0), await isDueAfter(3), await isDueAfter(1)]).toEqual([false, false, true]);
});

test("what was put aside is offered three at a time, and again if that step was skipped", async () => {
  const { owner } = await openTestApp();
  for (const title of "ABCDE") await createTodo(owner, title, { dueOn: "2027-02-01" });
  await owner("putAside");
  const offered = [];
  for (const how of ["done", "skip", "done", "done"]) {
    expect((await owner("walkWeeklyReview", { start: "full" })).asideCount).toBe(5);
    offered.push(itemTitles(await owner("getWeeklyReview", { step: "someday" })).join(""));
    for (const step of WEEKLY_REVIEW_STEPS) await owner("walkWeeklyReview", { [how]: step });
  }
  expect(offered).toEqual(["ABC", "ADE", "ADE", "BCD"]);
});
