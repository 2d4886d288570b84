import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { getLastBatch, openAppWithPeople, undoLastBatch } from "../support/intake";
import { expectLedgerInvariants, serialiseLedger } from "../support/invariants";
import { fileSteps } from "../support/steps";
import { getRefusalCode, openTestApp, type TestApp } from "../support/test-app";
import { createReadyTask } from "../support/work";

// The clock stands on Monday 1 March 2027.
const ADA = "People/Ada Quill.md";
const ROOFER = { "People/Ravi Shah.md": "---\ntype: person\nemail: ravi@roofs.example\n---\n" };
const RAVI = "People/Ravi Shah.md";

const linesOf = async (app: TestApp): Promise<string[]> =>
  (await getLastBatch(app)).steps.map(({ did }: any) => did);
const appointmentsOf = async ({ owner }: TestApp) =>
  (await owner("listAppointments", { to: "2027-03-31" })).items;
const refusalOf = (call: Promise<unknown>) =>
  call.then(
    () => "",
    (error: Error) => error.message,
  );

const BUSY_NOTE = [
  { kind: "open_case", quote: "the roof is leaking", title: "Mend the roof", people: [RAVI] },
  {
    kind: "add_todo",
    quote: "pay Ravi by Friday at ten",
    title: "Pay Ravi",
    case: "mend the roof",
    dueOn: "2027-03-05",
    dueAt: "10:00",
    owedTo: RAVI,
    priority: "P1",
  },
  {
    kind: "wait",
    quote: "he will send a drawing",
    who: "Ravi Shah",
    title: "The drawing",
    chaseOn: "2027-03-09",
    case: "Mend the roof",
  },
  {
    kind: "add_appointment",
    quote: "he comes on the 12th",
    title: "Roof survey",
    on: "2027-03-12",
    at: "09:30",
    people: [RAVI],
    case: "Mend the roof",
  },
  { kind: "open_case", quote: "Ada wants a new site", title: "Launch the site", people: [ADA] },
  {
    kind: "draft_work",
    quote: "get an agent to fix the footer",
    title: "Fix the footer",
    template: "code change",
    case: "Launch the site",
  },
  {
    kind: "add_todo",
    quote: "water the ferns every Sunday",
    title: "Water the ferns",
    repeat: "every Sunday",
  },
  { kind: "keep_idea", quote: "one day a pond", title: "Dig a pond" },
  { kind: "keep_idea", quote: "or a shed", title: "Build a shed" },
  {
    kind: "add_to_list",
    quote: "we need rice and soap",
    list: "Shopping",
    lines: ["Rice", "Soap"],
    domain: "life",
  },
];

async function afterBusyNote() {
  const app = await openAppWithPeople(ROOFER);
  return { app, owner: app.owner, filed: await fileSteps(app.owner, BUSY_NOTE) };
}

describe("a plan of steps", () => {
  test("touches several cases, and links each card only to its own people", async () => {
    const { app, owner, filed } = await afterBusyNote();
    const source = { path: "Conversations/2027-03-01 A voice note.md" };
    expect(filed).toMatchObject({ outcome: "applied", title: "A voice note", sourceNote: source.path });
    const messages = [{ id: filed.id, summary: "Several things." }];
    expect(await owner("getCase", { id: "C-1" })).toMatchObject({
      noteRefs: [{ path: RAVI }, source],
      messages,
    });
    expect(await owner("getCase", { id: "C-2" })).toMatchObject({
      domain: "work",
      noteRefs: [{ path: ADA }, source],
      messages,
    });
    expect(await Promise.all(filed.taskIds.map((id: string) => owner("getTask", { id })))).toMatchObject([
      { dueOn: "2027-03-05", dueAt: "10:00", owedTo: "Ravi Shah", priority: "P1", sensitivity: "private" },
      { status: "waiting", wait: { who: "Ravi Shah", chaseOn: "2027-03-09" } },
      { status: "draft", allowedEffects: ["edit_code"], noteRefs: [source] },
      { caseId: null, dueOn: "2027-03-07", repeat: { unit: "week" }, noteRefs: [source] },
    ]);
    expect(await appointmentsOf(app)).toMatchObject([{ title: "Roof survey", people: ["Ravi Shah"] }]);
    expect((await owner("listInbox", { stage: "captured" })).total).toBe(2);
    expect((await owner("listLists")).items).toMatchObject([
      { heading: "Shopping", lines: [{ text: "Rice" }, { text: "Soap" }] },
    ]);
    expect(await owner("getCase", { id: "C-3" })).toMatchObject({ title: "Shopping", domain: "life" });
    expect(await linesOf(app)).toContain("Added the to-do “Pay Ravi”, due Friday 5 March at 10:00");
    expectLedgerInvariants(app.sqlite());
  });

  test("changes what is there, and one undo puts all of it back", async () => {
    const { app, owner } = await afterBusyNote();
    const [{ id: appointment }] = await appointmentsOf(app);
    const state = async () => ({
      tasks: app.sqlite().prepare("select title, status, due_on, wait, case_id from tasks").all(),
      cases: app.sqlite().prepare("select title, lane from cases").all(),
      appointments: await appointmentsOf(app),
      lists: await owner("listLists"),
      messages: (await owner("getCase", { id: "C-2" })).messages,
    });
    const before = await state();
    await fileSteps(owner, [
      { kind: "change_todo", quote: "paying can wait till Monday", todo: "T-1", dueOn: "2027-03-08" },
      { kind: "end_wait", quote: "the drawing came", todo: "T-2" },
      { kind: "cancel_todo", quote: "skip the ferns", todo: "T-4" },
      { kind: "move_appointment", quote: "survey is on the 15th", appointment, on: "2027-03-15" },
      {
        kind: "change_case",
        quote: "it is a shop now",
        case: "C-2",
        title: "Launch the shop",
        lane: "doing",
      },
      { kind: "add_to_list", quote: "rice and oats", list: "shopping", lines: ["rice", "Oats"] },
    ]);
    expect(await linesOf(app)).toEqual(
      expect.arrayContaining([
        "Moved “Pay Ravi” to Monday 8 March at 10:00",
        "Ended the wait for “The drawing”",
        "Skipped “Water the ferns” this time",
        "Moved “Roof survey” to Monday 15 March",
        "Renamed “Launch the site” to “Launch the shop”",
        "Added Oats to “Shopping”",
      ]),
    );
    expect(await state()).toMatchObject({
      tasks: [{ due_on: "2027-03-08" }, { status: "closed" }, {}, { status: "ready", due_on: "2027-03-14" }],
      cases: [{}, { title: "Launch the shop", lane: "doing" }, { lane: "area" }],
      appointments: [{ start: "2027-03-15T09:30:00.000Z" }],
      messages: [{}, {}],
    });
    await undoLastBatch(app);
    expect(await state()).toEqual(before);
  });

  test("holds up a to-do of the owner's, and hands it back when the wait ends", async () => {
    const { owner } = await afterBusyNote();
    await fileSteps(owner, [
      { kind: "wait", quote: "I need his invoice first", todo: "T-1", who: RAVI, title: "An invoice" },
    ]);
    expect(await owner("getTask", { id: "T-1" })).toMatchObject({
      status: "waiting",
      wait: { chaseOn: "2027-03-08" },
    });
    await fileSteps(owner, [
      { kind: "end_wait", quote: "the invoice came", todo: "T-1" },
      { kind: "change_todo", quote: "the drawing slips", todo: "T-2", dueOn: "2027-03-20" },
    ]);
    expect(await owner("getTask", { id: "T-1" })).toMatchObject({ status: "ready" });
    expect(await owner("getTask", { id: "T-2" })).toMatchObject({
      dueOn: null,
      wait: { chaseOn: "2027-03-20" },
    });
  });

  test("cancels only the occurrence of a series that it names", async () => {
    const app = await openAppWithPeople();
    await fileSteps(app.owner, [
      {
        kind: "add_appointment",
        quote: "choir on Tuesdays",
        title: "Choir",
        on: "2027-03-02",
        repeat: "every Tuesday",
      },
    ]);
    const cancel = {
      kind: "cancel_appointment",
      quote: "no choir next week",
      appointment: (await appointmentsOf(app))[0].id,
    };
    expect(await refusalOf(fileSteps(app.owner, [cancel]))).toContain("“Choir” repeats");
    await fileSteps(app.owner, [{ ...cancel, occurrence: "2027-03-09" }]);
    expect(await appointmentsOf(app)).toHaveLength(4);
  });

  test("takes its other steps while its question waits in the inbox", async () => {
    const { owner } = await openAppWithPeople();
    const filed = await fileSteps(owner, [
      { kind: "add_todo", quote: "buy stamps", title: "Buy stamps" },
      { kind: "ask", quote: "and tell Sam", question: "Which Sam?" },
    ]);
    expect(filed).toMatchObject({ outcome: "inbox", question: "Which Sam?", taskIds: [expect.any(String)] });
  });

  test("waits as a proposal while auto-sync is off", async () => {
    const { owner } = await openAppWithPeople(ROOFER);
    await owner("updateSettings", { autoSync: false });
    const { id, outcome } = await fileSteps(owner, BUSY_NOTE);
    expect([outcome, (await owner("listCases")).total]).toEqual(["proposed", 0]);
    const { plan } = await owner("getMessage", { id });
    await owner("decideProposal", {
      id,
      decision: "approve",
      plan: { ...plan, steps: plan.steps.slice(0, 2) },
    });
    expect(await owner("getCase", { id: "C-1" })).toMatchObject({ tasks: [{ title: "Pay Ravi" }] });
  });
});

test("two proposals from one thread share the case that the first of them opens", async () => {
  const { owner } = await openAppWithPeople(ROOFER);
  await owner("updateSettings", { autoSync: false });
  const propose = () => fileSteps(owner, BUSY_NOTE.slice(0, 2), { threadId: "roof" });
  for (const { id } of [await propose(), await propose()])
    await owner("decideProposal", { id, decision: "approve" });
  expect((await owner("listCases")).total).toBe(1);
  expect((await owner("getCase", { id: "C-1" })).tasks).toHaveLength(2);
});

test("a message is raised with any case that it touched", async () => {
  const { owner, filed } = await afterBusyNote();
  await owner("updateCase", { id: "C-2", sensitivity: "restricted" });
  expect((await owner("getNote", { path: filed.sourceNote })).sensitivity).toBe("restricted");
});

describe("undo", () => {
  test("takes back every kind of new thing", async () => {
    const { app, owner } = await afterBusyNote();
    await undoLastBatch(app);
    expect(
      app.sqlite().prepare("select status from tasks union select lane from cases").pluck().all(),
    ).toEqual(["cancelled", "dropped"]);
    expect([await appointmentsOf(app), (await owner("listInbox", { stage: "captured" })).items]).toEqual([
      [],
      [],
    ]);
    expectLedgerInvariants(app.sqlite());
  });

  test("leaves what the owner has edited since, and says so", async () => {
    const { app, owner } = await afterBusyNote();
    await owner("updateAppointment", { id: (await appointmentsOf(app))[0].id, at: "11:00" });
    await owner("updateInboxItem", { id: "I-1", title: "Dig a big pond" });
    const [{ lines }] = (await owner("listLists")).items;
    await owner("updateLists", { id: "C-3", lines: [{ id: lines[0].id, text: "Brown rice" }] });
    await fileSteps(owner, [
      { kind: "change_todo", quote: "pay on Monday", todo: "T-1", dueOn: "2027-03-08" },
    ]);
    await owner("updateTask", { id: "T-1", dueOn: "2027-03-10" });

    const [later, first] = (await owner("listBatches")).items;
    expect((await owner("undoBatch", { id: later.id })).steps.at(-1).did).toBe(
      "Undoing left “Pay Ravi” in place",
    );
    const { steps } = await owner("undoBatch", { id: first.id });
    expect(
      steps.flatMap(({ did }: any) => /^Undoing left (.*) in place/.exec(did)?.[1] ?? []).sort(),
    ).toEqual([
      "a line of “Shopping”",
      "“Dig a big pond”",
      "“Mend the roof”",
      "“Pay Ravi”",
      "“Roof survey”",
      "“Shopping”",
    ]);
    expect((await owner("getTask", { id: "T-1" })).dueOn).toBe("2027-03-10");
    expect((await owner("listLists")).items).toMatchObject([{ lines: [{ text: "Brown rice" }] }]);
  });
});

describe("the validator", () => {
  test.each([
    ["I’ll  RING\nthe bank", true],
    ['"ring the bank."', true],
    ["P45", true],
    ["ring the baker", false],
    ["ing the ban", false],
    ["the", false],
    ["...", false],
  ])("takes the quote %j: %s", async (quote, isTaken) => {
    const { owner } = await openAppWithPeople();
    const call = fileSteps(owner, [{ kind: "add_todo", quote, title: "Ring the bank" }], {
      text: "I'll ring the bank, about my P45.",
    });
    expect(await refusalOf(call)).toMatch(isTaken ? /^$/ : /Its quote is/);
  });

  test("gives every reason at once, and changes nothing", async () => {
    const { app, owner } = await afterBusyNote();
    const agents = await createReadyTask(owner);
    const before = serialiseLedger(app.sqlite());
    const steps = [
      { kind: "tick_todo", todo: agents },
      { kind: "cancel_todo", todo: "T-99" },
      { kind: "add_todo", title: "A", case: "No such case" },
      { kind: "add_todo", title: "B", dueOn: "2017-03-01" },
      { kind: "add_todo", title: "C", repeat: "now and then" },
      { kind: "add_todo", title: "D", dueAt: "09:00" },
      { kind: "open_case", title: "E", domain: "moon" },
      { kind: "change_case", case: "C-3", lane: "doing" },
      { kind: "wait", title: "F", who: "People/Nobody.md" },
      { kind: "add_appointment", title: "G", on: "2027-03-09", lastOn: "2027-03-08" },
    ];
    const reasons = await refusalOf(
      fileSteps(
        owner,
        steps.map((step) => ({ ...step, quote: "some words" })),
      ),
    );
    expect(reasons.match(/Step \d+/g)).toEqual(steps.map((_, index) => `Step ${index + 1}`));
    expect(serialiseLedger(app.sqlite())).toBe(before);
  });

  test("makes an item as sensitive as any card that it touches, and keeps that card from an operator", async () => {
    const { app, owner } = await afterBusyNote();
    const operator = await app.agent("Router", "operator");
    await owner("updateCase", { id: "C-1", sensitivity: "restricted" });
    const steps = [
      { kind: "tick_todo", quote: "paid Ravi", todo: "T-1" },
      { kind: "change_case", quote: "call it Asbestos", case: "C-2", title: "Asbestos" },
      { kind: "add_to_list", quote: "buy masks", list: "Shopping", lines: ["Asbestos masks"] },
    ];
    expect(await getRefusalCode(fileSteps(operator, steps))).toBe("not_found");
    const { id } = await fileSteps(owner, steps);
    expect((await owner("getMessage", { id })).sensitivity).toBe("restricted");
    expect(
      JSON.stringify([await operator("getCase", { id: "C-2" }), await operator("listLists")]),
    ).not.toContain("Asbestos");
  });

  test("holds a grantee to its grant in every case that a plan touches", async () => {
    const { app, owner } = await afterBusyNote();
    await owner("updateSettings", { channelDomains: { voice: "life" } });
    const agent = await app.agent("Router", "observer");
    await owner("issueGrant", {
      holderId: agent.id,
      actions: ["fileItem"],
      targets: { domains: ["life"] },
      maxSensitivity: "private",
    });
    const todo = { kind: "add_todo", quote: "buy stamps", title: "Buy stamps" };
    expect(await getRefusalCode(fileSteps(agent, [todo, { ...todo, domain: "work" }]))).toBe("forbidden");
    expect((await fileSteps(agent, [todo])).outcome).toBe("applied");
  });
});

test.each([
  ["route-an-item", 1],
  ["record-a-conversation", 2],
])("the example in the skill %s is filed", async (name, tasks) => {
  const operator = await (await openAppWithPeople()).agent("Router", "operator");
  const [, example = ""] = /```json(.*?)```/s.exec(readFileSync(`skills/${name}/SKILL.md`, "utf8")) ?? [];
  expect(await operator("fileItem", JSON.parse(example).arguments)).toMatchObject({
    caseRef: "C-1",
    taskIds: { length: tasks },
    entityNotes: ["People/Ada Example.md"],
  });
});

test("a to-do links the new person whose note a later step of its plan starts", async () => {
  const { owner } = await openTestApp({ notes: { "People/Ida Berg.md": "A sailor.\n" } });
  const quote = "Ring Wim Claes, who mends sails";
  const steps = [
    { kind: "add_todo", quote, title: "Ring Wim", people: ["Wim Claes"] },
    { kind: "record_fact", quote, person: "Wim Claes", now: "Mends sails", log: "Met him" },
  ];
  const filed = await owner("fileItem", { item: { channel: "voice", text: quote }, plan: { steps } });
  const path = "People/Wim Claes.md";
  expect(filed.entityNotes).toEqual([path]);
  expect((await owner("getTask", { id: filed.taskIds[0] })).noteRefs).toContainEqual({ path });
  expect((await owner("getNote", { path })).body).toContain("- Mends sails");
});
