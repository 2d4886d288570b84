import { beforeAll, expect, test } from "vitest";
import { itemTitles } from "../support/agenda";
import { useSharedServer } from "../support/shared-server";
import { type HttpCaller, expectOk } from "../support/server";
import { createMcpConnector } from "../support/mcp";

const server = useSharedServer({ "Spoons.md": "## Now\nThey are in the left drawer.\n## Log\n" });
const connect = createMcpConnector(server);
let owner: HttpCaller;
beforeAll(async () => void (owner = await server.signIn()));

test("an operator files items as its skills show, and links messages", async () => {
  const { call, client } = await connect("operator");
  const filed = [];
  for (const name of ["route-an-item", "file-calendar"]) {
    const { text } = (await client.getPrompt({ name })).messages[0]!.content as { text: string };
    const example = JSON.parse(/```json(.*?)```/s.exec(text)![1]!);
    expect((await call("prepare_item", { item: example.arguments.item }))[0].filedAs).toBeNull();
    filed.push(...(await call(example.tool, example.arguments)));
  }
  expect(filed).toMatchObject([
    { outcome: "applied", entityNotes: ["People/Ada Example.md"] },
    { outcome: "applied" },
  ]);
  expect((await call("get_watermark", { channel: "mail" }))[0].externalId).toBe("a41@example.com");

  const { caseId } = filed[0];
  await call("route_item", {
    item: { channel: "voice", text: "Slates, perhaps" },
    plan: { question: { text: "Whose roof?" } },
  });
  const [
    {
      items: [{ messageId }],
    },
  ] = await call("list_inbox");
  for (const what of [
    { messageId },
    { messageId: filed[1].id },
    { item: { channel: "mail", text: "Scaffold is up" } },
  ])
    await call("link_message", { caseId, ...what });
  expect((await call("get_case", { id: caseId }))[0].messages).toHaveLength(4);
  expect((await call("list_inbox"))[0].total).toBe(0);
});

test("an operator keeps cases and to-dos", async () => {
  const { call } = await connect("operator");
  const [{ ref }] = await call("create_case", { title: "Kitchen" });
  const [{ id }] = await call("add_task", { title: "Quote", caseId: ref });
  await call("update_task", { id, dueOn: "2020-01-01" });
  await call("update_task", { id, to: "waiting", wait: { on: "the joiner" } });
  expect((await call("catch_up"))[0].groups).toMatchObject([{ key: "overdue" }]);
  await call("complete_task", { id });
  await call("update_case", { id: ref, lane: "done" });
  expect((await call("get_case", { id: ref }))[0]).toMatchObject({
    lane: "done",
    tasks: [{ status: "closed" }],
  });
});

test("an operator changes single occurrences of a to-do and of an appointment", async () => {
  const { call } = await connect("operator");
  const one = async (name: string, args = {}) => (await call(name, args))[0];
  const repeat = { unit: "month" };
  const { id } = await one("add_task", { title: "Meter", dueOn: "2091-03-01", dueAt: "09:00", repeat });
  const moved = { dueOn: "2091-03-04", dueAt: "17:00" };
  expect(await one("update_task", { id, scope: "this", ...moved })).toMatchObject(moved);
  expect(await one("skip_task", { id, occurrence: "2091-04-01" })).toMatchObject(moved);
  await one("update_task", { id, occurrence: "2091-05-01", scope: "later", dueOn: "2091-05-02" });
  expect(await one("skip_task", { id })).toMatchObject({ dueOn: "2091-05-02", dueAt: "09:00" });
  expect(await one("skip_task", { id, scope: "later" })).toMatchObject({ status: "cancelled" });

  const choir = await one("add_appointment", { title: "Choir", on: "2091-03-01", at: "19:00", repeat });
  await one("update_appointment", { id: choir.id, occurrence: "2091-04-01", on: "2091-04-02" });
  await one("update_appointment", { id: choir.id, occurrence: "2091-05-01", scope: "later", title: "Band" });
  const titlesFrom = async (on: string) =>
    (await one("briefing", { on })).days
      .slice(0, 2)
      .map(itemTitles)
      .map((titles: string[]) => titles.filter((title) => /Choir|Band/.test(title)));
  expect(await Promise.all(["2091-03-01", "2091-04-01", "2091-06-01"].map(titlesFrom))).toEqual([
    [["Choir"], []],
    [[], ["Choir"]],
    [["Band"], []],
  ]);
});

test("an operator plans the owner's week without working out a date", async () => {
  const { call, refused } = await connect("operator");
  const one = async (name: string, args = {}) => (await call(name, args))[0];
  const { ref: caseId } = await one("create_case", { title: "Garden" });
  const { title, fields } = await one("read_capture", {
    text: "Rent every month on the 31st from 31 Jan 2020",
  });
  const { id } = await one("add_task", { title, ...fields, caseId });
  expect([await one("complete_task", { id }), await one("skip_task", { id })]).toMatchObject([
    { dueOn: "2020-02-29" },
    { dueOn: "2020-03-31" },
  ]);
  expect(await refused("read_capture", { text: "Pay 31 April" })).toMatch(/^invalid_input.*no 31 April/);
  expect((await one("list_agenda", { view: "today" })).items).toContainEqual(expect.objectContaining({ id }));
  expect((await one("list_active_cases")).items).toContainEqual(
    expect.objectContaining({ ref: caseId, nextStep: expect.objectContaining({ id }) }),
  );

  const visit = { id: (await one("add_appointment", { title: "Survey", on: "2900-03-01" })).id };
  await one("update_appointment", { ...visit, at: "09:00" });
  expect(await one("add_preparation", visit)).toMatchObject({ dueOn: "2900-03-01" });
  expect((await one("briefing", { on: "2900-03-01" })).preparation).toMatchObject([
    { title: "Prepare for Survey" },
  ]);
  expect(await one("plan_week", { week: "2900-W09", focus: "Roof" })).toMatchObject({ focus: "Roof" });
  expect((await one("get_week", { week: "2900-03-01" })).days[0].items[0].detail).toBe("At 09:00");

  await one("update_lists", { id: caseId, heading: "Seeds", add: ["Peas"] });
  expect((await one("list_lists", { caseId })).items).toMatchObject([{ lines: [{ text: "Peas" }] }]);
  await expectOk(
    owner("POST", "/note-writes", {
      action: "create",
      path: "Bea.md",
      properties: { birthday: "02-29" },
    }),
  );
  expect(await one("add_gift_task", { path: "Bea.md" })).toMatchObject({ title: "Find a gift for Bea" });
  expect(await one("add_idea", { title: "Pond" })).toMatchObject({ stage: "captured" });
  expect(await one("track_time", { minutes: 20, caseId })).toMatchObject({ case: { ref: caseId } });

  const { seenAt } = await one("mark_seen");
  expect((await one("catch_up")).since.at).toBe(seenAt);

  const steps = [];
  for (const args of [{ start: "short" }, {}, { skip: "inbox" }, { done: "ahead" }])
    steps.push((await one("weekly_review", args)).step);
  expect(steps).toEqual(["inbox", "inbox", "ahead", null]);
});
