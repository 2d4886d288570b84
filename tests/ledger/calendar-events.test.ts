import { describe, expect, test } from "vitest";
import { type TestApp } from "../support/test-app";
import { undoLastBatch, openAppWithPeople } from "../support/intake";

describe("a calendar event", () => {
  const event = (more = {}, item = {}) => ({
    item: {
      channel: "calendar",
      externalId: "visit",
      title: "Press check",
      from: "me@home.example",
      to: ["Ada Quill <ada@quill.example>"],
      ...item,
      event: { uid: "visit", start: "2027-03-04T10:00:00Z", end: "2027-03-04T11:00:00Z", ...more },
    },
  });
  const days = async ({ owner }: TestApp) => (await owner("listAppointments")).items.map(({ on }: any) => on);

  test("is an appointment with a to-do to prepare; a change moves both, an old copy nothing, and cancelling ends both", async () => {
    const app = await openAppWithPeople();
    const { owner } = app;
    const {
      taskIds: [id],
    } = await owner("fileItem", event());
    expect(await owner("getTask", { id })).toMatchObject({
      title: "Prepare for Press check",
      dueOn: "2027-03-04",
    });
    expect(
      (await owner("getCatchUp", { on: "2027-03-04" })).groups.find(({ key }: any) => key === "today")
        .items[0],
    ).toMatchObject({ kind: "appointment", detail: "10:00–11:00" });

    const moved = { sequence: 1, start: "2027-03-05T10:00:00Z", end: "2027-03-05T11:00:00Z" };
    expect((await owner("fileItem", event(moved))).taskIds).toEqual([id]);
    for (const again of [event(moved), event({ place: "Old" })])
      expect((await owner("fileItem", again)).outcome).toBe("duplicate");
    expect([await days(app), (await owner("getTask", { id })).dueOn]).toEqual([["2027-03-05"], "2027-03-05"]);

    await owner("fileItem", event({ ...moved, sequence: 2, cancelled: true }));
    expect([await days(app), (await owner("getTask", { id })).status]).toEqual([[], "cancelled"]);
    await undoLastBatch(app);
    expect([await days(app), (await owner("getTask", { id })).status]).toEqual([["2027-03-05"], "ready"]);
  });

  test.each([
    ["alone", event({}, { to: ["me@home.example"] })],
    ["that is over", event({ start: "2027-02-01", end: "2027-02-02" })],
  ])("%s needs no preparing", async (_, item) => {
    expect(await (await openAppWithPeople()).owner("fileItem", item)).toMatchObject({
      outcome: "applied",
      taskIds: [],
    });
  });

  test("that repeats has each occurrence once, with one moved and one cancelled", async () => {
    const app = await openAppWithPeople();
    const recurrence = "DTSTART;TZID=Europe/London:20270304T100000\nRRULE:FREQ=DAILY;COUNT=4";
    const changed = (recurrenceId: string, more: object) =>
      event({ recurrenceId, ...more }, { externalId: `visit ${recurrenceId}` }).item;
    await app.key("fileItems", {
      items: [
        event({ recurrence }).item,
        changed("2027-03-05T10:00:00Z", { start: "2027-03-10T10:00:00Z", end: undefined }),
        changed("2027-03-06T10:00:00Z", { cancelled: true }),
      ],
    });
    expect(await days(app)).toEqual(["2027-03-04", "2027-03-07", "2027-03-10"]);
    expect((await app.owner("listTasks")).total).toBe(1);
  });

  test("is linked from the meeting that was recorded in it, which joins its case", async () => {
    const app = await openAppWithPeople();
    const { owner } = app;
    const { id } = await owner("createCase", { title: "Catalogue" });
    const invited = await owner("fileItem", { ...event(), plan: { case: { id } } });
    const met = await owner("fileItem", {
      item: {
        channel: "meeting",
        occurredAt: "2027-03-04T10:50:00Z",
        text: "Ada Quill: The colours look right.",
      },
    });
    expect(met.caseId).toBe(id);
    expect((await owner("getNote", { path: met.sourceNote })).links).toContainEqual(
      expect.objectContaining({ resolved: invited.sourceNote }),
    );
  });
});
