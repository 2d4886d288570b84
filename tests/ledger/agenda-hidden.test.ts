import { expect, test } from "vitest";
import { operations } from "@/lib/contracts/operations";
import { DAY_SECONDS } from "@/lib/domain/agenda/time";
import { WEEKLY_REVIEW_STEPS } from "@/lib/domain/agenda/weekly-review";
import { WEEKLY_LAPSING_REPEAT, createTodo } from "../support/agenda";
import { openTestApp, type TestParticipant, getRefusalCode } from "../support/test-app";
import { writeFiles } from "../support/folders";
import { serialiseLedger } from "../support/invariants";
import { createReadyTask, claimAndSubmit } from "../support/work";

async function everyRead(reader: TestParticipant): Promise<Record<string, string>> {
  const reads: Parameters<TestParticipant>[] = [
    ...(["getCatchUp", "getBriefing", "listActiveCases", "listLists", "listAppointments"] as const).map(
      (name): Parameters<TestParticipant> => [name],
    ),
    ["getWeek", { week: "current" }],
    ...operations.listAgenda.input.shape.view.options.map((view): Parameters<TestParticipant> => [
      "listAgenda",
      { view },
    ]),
    ...WEEKLY_REVIEW_STEPS.map((step): Parameters<TestParticipant> => ["getWeeklyReview", { step }]),
  ];
  const answers = await Promise.all(
    reads.map(async (read) => [JSON.stringify(read), JSON.stringify(await reader(...read))]),
  );
  return { ...Object.fromEntries(answers), calendar: await (await reader("exportCalendar")).text() };
}

test("restricted work changes every read and count of the owner's, and none of an operator's", async () => {
  const app = await openTestApp({ notes: { "Note.md": "" } });
  const { owner } = app;
  const [operator, ant] = [await app.agent("Op", "operator"), await app.agent("Ant")];
  await owner("updateSettings", { capacity: true, freeHours: { tue: 8 } });
  const open = await owner("createCase", { title: "Open", lane: "doing" });
  await operator("markSeen");
  app.advanceClock(DAY_SECONDS);
  const before = { owner: await everyRead(owner), operator: await everyRead(operator) };

  const sensitivity = "restricted";
  const { id: caseId } = await owner("createCase", {
    title: "Secret",
    lane: "doing",
    dueOn: "2027-03-03",
    sensitivity,
  });
  const secret = (more: object) =>
    createTodo(owner, "Secret", { caseId: open.id, sensitivity, estimateMinutes: 5, ...more });
  await secret({ dueOn: "2027-02-01" });
  await owner("putAside");
  for (let n = 0; n < 11; n++) await secret({ dueOn: "2027-02-01", plannedOn: "2027-03-02" });
  await secret({ dueOn: "2027-02-03", repeat: WEEKLY_LAPSING_REPEAT });
  await secret({ dueOn: "2027-03-02", dueAt: "23:00" });
  await secret({ someday: true });
  await owner("completeTask", await secret({}));
  await owner("moveTask", {
    ...(await secret({})),
    to: "waiting",
    wait: { on: "Jo", chaseOn: "2027-03-02" },
  });
  const { lists } = await owner("updateLists", { id: caseId, heading: "Secret", add: ["Secret"] });
  await owner("updateLists", { id: caseId, lines: [{ id: lists[0].lines[0].id, done: true }] });
  await owner("addAppointment", { title: "Secret", on: "2027-02-01", caseId });
  const visit = await owner("addAppointment", {
    title: "Secret",
    on: "2027-03-02",
    at: "10:00",
    minutes: 60,
    exported: true,
  });
  await owner("addPreparation", { id: visit.id });
  await owner("updateAppointment", { id: visit.id, sensitivity });
  await owner("planWeek", { week: "current", budgets: [{ caseId, minutes: 60 }] });
  const entry = await owner("trackTime", { minutes: 5, caseId });
  const worked = await createReadyTask(owner);
  await claimAndSubmit(ant, worked);
  await owner("updateTask", { id: worked, sensitivity });
  writeFiles(app.vault, {
    "Inbox/Secret.md":
      "---\nsensitivity: restricted\nbirthday: 03-03\ntype: task\ndue: 2027-03-02\n---\n- [ ] Secret 📅 2027-03-02",
  });
  await app.waitForIndex();

  expect(await everyRead(operator)).toEqual(before.operator);
  for (const [read, answer] of Object.entries(await everyRead(owner)))
    expect(answer, read).not.toBe(before.owner[read]);

  for (const name of ["getAppointment", "updateAppointment", "addPreparation"] as const)
    expect(await getRefusalCode(operator(name, { id: visit.id }))).toBe("not_found");
  expect(await getRefusalCode(operator("removeTimeEntry", { id: entry.id }))).toBe("not_found");
  await operator("planWeek", { week: "current", budgets: [] });
  expect((await owner("getWeek", { week: "current" })).budgets).toMatchObject([{ caseId }]);
});

test("erased words leave appointments, lists, time entries, frozen weeks and tidying", async () => {
  const app = await openTestApp();
  const { owner } = app;
  const text = "Quillfeather";
  await owner("updateSettings", { capacity: true });
  const { id } = await owner("createCase", { title: text });
  await owner("updateLists", { id, heading: text, add: [text] });
  await createTodo(owner, text, { plannedOn: "2027-03-02", dueOn: "2027-03-03", owedTo: text });
  await owner("addAppointment", { title: text, on: "2027-03-02", place: text, people: [text] });
  await owner("planWeek", { week: "current", focus: text, budgets: [{ caseId: id, minutes: 5 }] });
  await owner("trackTime", { minutes: 5, text });
  await owner("markSeen");
  app.advanceClock(8 * DAY_SECONDS);
  await owner("markSeen");
  expect((await owner("eraseText", { text, preview: false })).erased).toBe(true);
  expect(serialiseLedger(app.sqlite())).not.toContain(text);
});
