// The plans here are written by hand. They stand for a model that has done whatever the item told it to.
import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { summariseBatch } from "@/lib/domain/intake/message";
import { getRefusalCode, openTestApp, type TestParticipant } from "../support/test-app";

const OWN = "Alex Reed <alex@reed.example>";
const IDA = "Ida Berg <ida@example.org>";
const TOM = "Tom Walsh <tom@example.org>";
const NOTES = {
  "People/Ida Berg.md": "---\nemail: ida@example.org\n---\n## Now\n- Builder\n",
  "People/Tom Walsh.md": "---\nemail: tom@example.org\n---\n",
  "Projects/Roof.md": "With [[Ida Berg]].\n\n## Now\n- Starts 11 March\n\n## Log\n- [[Tom Walsh]] wrote\n",
};

async function setUp() {
  const app = await openTestApp({ notes: NOTES });
  const { owner } = app;
  await owner("updateSettings", { ownAddresses: ["alex@reed.example"] });
  let count = 0;
  /** Files a mail whose whole text is each step's quote, unless the step has its own. */
  const file = (item: any, steps: object[], by: TestParticipant = owner) =>
    by("fileItem", {
      item: { channel: "mail", externalId: `${count++}`, title: `Mail ${count}`, ...item },
      plan: { steps: steps.map((step) => ({ quote: item.text, ...step })) },
    });
  const first = await file({ from: IDA, text: "Send the plans by Friday" }, [
    { kind: "open_case", title: "Mend the roof" },
    { kind: "add_todo", title: "Send the plans", dueOn: "2027-03-05", case: "Mend the roof" },
  ]);
  const todo: string = first.taskIds[0];
  return {
    app,
    owner,
    file,
    todo,
    caseId: first.caseId,
    read: (id = todo) => owner("getTask", { id }),
    note: (name: string) => readFileSync(path.join(app.vault, name), "utf8"),
    open: async (by = owner) => (await by("listSuggestions")).items,
    suggestCancelling: () => file({ from: IDA, text: "Forget the plans" }, [{ kind: "cancel_todo", todo }]),
  };
}

test("an order in a mail waits in the queue, on its cards and in the catch-up, and accepting it undoes", async () => {
  const { owner, todo, caseId, read, open, suggestCancelling } = await setUp();
  const filed = await suggestCancelling();
  const shown = { title: "Cancel “Send the plans”", saidBy: "Ida Berg", quote: "Forget the plans" };
  expect(filed).toMatchObject({ outcome: "applied", suggestions: [shown] });
  expect((await read()).status).toBe("ready");

  const { id } = filed.suggestions[0];
  expect(await owner("listReviewQueue")).toMatchObject({ total: 1, items: [{ kind: "proposal", id }] });
  for (const card of [todo, caseId])
    expect((await owner("listSuggestions", { card })).items).toMatchObject([shown]);
  expect((await owner("getCatchUp")).groups[0]).toMatchObject({
    key: "reviews",
    items: [{ suggestion: shown }],
  });

  const { batchId } = await owner("decideProposal", { id, decision: "approve" });
  expect([(await read()).status, await open()]).toEqual(["cancelled", []]);
  expect(await getRefusalCode(owner("decideProposal", { id, decision: "approve" }))).toBe(
    "illegal_transition",
  );
  await owner("undoBatch", { id: batchId });
  expect([(await read()).status, await open()]).toMatchObject(["ready", [shown]]);

  const dismissed = await owner("decideProposal", { id, decision: "decline" });
  expect([(await read()).status, await open()]).toEqual(["ready", []]);
  await owner("undoBatch", { id: dismissed.batchId });
  expect(await open()).toHaveLength(1);
});

test("only a person in the browser decides, and only one who may see it", async () => {
  const { app, open, suggestCancelling } = await setUp();
  const decision = { id: (await suggestCancelling()).suggestions[0].id, decision: "approve" };
  const reviewer = await app.person("Pat");
  expect(await getRefusalCode(reviewer("decideProposal", decision))).toBe("not_found");
  for (const by of [app.key, await app.agent("Clerk", "operator"), await app.agent("Judge", "reviewer")])
    expect(await getRefusalCode(by("decideProposal", decision))).toMatch(
      /forbidden|human_required|not_found/,
    );
  expect([await open(reviewer), await open()]).toMatchObject([[], [{ id: decision.id }]]);
});

test("a suggestion goes away when its to-do is done or its item is undone, and is hidden with its to-do", async () => {
  const { app, owner, todo, open, suggestCancelling } = await setUp();
  const { id } = (await suggestCancelling()).suggestions[0];
  await owner("completeTask", { id: todo });
  const tick = owner.change;
  expect([await open(), (await owner("listReviewQueue")).total]).toEqual([[], 0]);
  expect(await getRefusalCode(owner("decideProposal", { id, decision: "approve" }))).toBe(
    "illegal_transition",
  );
  await owner("undoChange", { id: tick });

  const operator = await app.agent("Clerk", "operator");
  expect(await open(operator)).toHaveLength(1);
  await owner("updateTask", { id: todo, sensitivity: "restricted" });
  expect([await open(operator), await open()]).toMatchObject([[], [{ id }]]);

  await owner("undoBatch", { id: (await owner("listBatches")).items[0].id });
  expect(await open()).toEqual([]);
});

test("a new day applies from whoever asked for the to-do, until the owner sets one by hand", async () => {
  const { owner, file, todo, read } = await setUp();
  const move = async (from: string, dueOn: string) => {
    await file({ from, text: "It can wait" }, [{ kind: "change_todo", todo, dueOn }]);
    return (await read()).dueOn;
  };
  expect(await move(TOM, "2027-03-09")).toBe("2027-03-05");
  expect(await move("Ida Berg <ida@elsewhere.example>", "2027-03-09")).toBe("2027-03-05");
  expect(await move(IDA, "2027-03-08")).toBe("2027-03-08");
  const { steps } = (await owner("listBatches")).items[0];
  expect(summariseBatch(steps)).toMatch(/^Moved “Send the plans” to [^·]+$/);
  expect(steps).toContainEqual(expect.objectContaining({ quote: "It can wait" }));
  await owner("updateTask", { id: todo, dueOn: "2027-03-10" });
  expect(await move(IDA, "2027-03-11")).toBe("2027-03-10");
});

test("an appointment moves on the word of whoever made it, until the owner edits it", async () => {
  const { owner, file } = await setUp();
  await file({ from: IDA, text: "I will come" }, [
    { kind: "add_appointment", title: "Visit", on: "2027-03-03" },
  ]);
  const { id } = (await owner("listAppointments")).items[0];
  const move = async (from: string, on: string) =>
    (await file({ from, text: "Later" }, [{ kind: "move_appointment", appointment: id, on }])).suggestions
      .length;
  expect([await move(TOM, "2027-03-04"), await move(IDA, "2027-03-05")]).toEqual([1, 0]);
  await owner("updateAppointment", { id, on: "2027-03-06" });
  expect(await move(IDA, "2027-03-07")).toBe(1);
});

test("only the one who is waited on ends a wait", async () => {
  const { file, read } = await setUp();
  const { taskIds } = await file({ channel: "voice", text: "Tom will send the logs" }, [
    { kind: "wait", who: "People/Tom Walsh.md", title: "The logs" },
  ]);
  const end = async (from: string) => {
    await file({ from, text: "Here they are" }, [{ kind: "end_wait", todo: taskIds[0], done: true }]);
    return (await read(taskIds[0])).status;
  };
  expect([await end(IDA), await end("Tom Walsh <x@elsewhere.example>")]).toEqual(["waiting", "waiting"]);
  expect(await end(TOM)).toBe("closed");
});

test("the owner's address counts only when they hand the mail in, and never for what it quotes", async () => {
  const { app, file, todo, read } = await setUp();
  const operator = await app.agent("Clerk", "operator");
  const tick = [{ kind: "tick_todo", todo, quote: "The plans are sent" }];
  const mail = { from: OWN, text: "The plans are sent" };

  expect((await file(mail, tick, operator)).suggestions).toMatchObject([
    { saidBy: "Somebody writing as alex@reed.example" },
  ]);
  expect(await getRefusalCode(file({ ...mail, inSentFolder: true }, tick, operator))).toBe("forbidden");
  await file({ ...mail, text: "Is that so?\n\n> The plans are sent" }, tick);
  expect((await read()).status).toBe("ready");

  expect((await file(mail, tick, app.key)).suggestions).toEqual([]);
  expect((await read()).status).toBe("closed");
});

test("an operator's plan in the first release's form is applied as it was, whoever wrote the item", async () => {
  const { app, todo, read } = await setUp();
  const operator = await app.agent("Clerk", "operator");
  const item = { channel: "mail", from: TOM, text: "Done" };
  expect((await operator("fileItem", { item, plan: { complete: [{ id: todo }] } })).suggestions).toEqual([]);
  expect((await read()).status).toBe("closed");
});

test("Now changes for a known sender's own note and project, but never their bank details", async () => {
  const { owner, file, note, open } = await setUp();
  const say = (from: string, target: string, now: string) =>
    file({ from, text: now }, [{ kind: "record_fact", note: target, now, log: "There is news" }]);
  await say(IDA, "Projects/Roof.md", "Costs 15,650");
  await say(IDA, "People/Ida Berg.md", "Works from Leeds");
  expect([note("Projects/Roof.md"), note("People/Ida Berg.md")].join()).toMatch(
    /Costs 15,650[^]*Works from Leeds/,
  );

  await say(TOM, "Projects/Roof.md", "Is called off");
  await say("Ida Berg <ida@elsewhere.example>", "People/Ida Berg.md", "Has retired");
  await say(IDA, "People/Ida Berg.md", "Account number 87654321");
  expect([note("Projects/Roof.md"), note("People/Ida Berg.md")].join()).not.toMatch(
    /called off|retired|87654321/,
  );

  const [calledOff, , account] = await open();
  expect(account.details).toContain("Now: Account number 87654321");
  await owner("decideProposal", { id: calledOff.id, decision: "approve" });
  expect(note("Projects/Roof.md")).toMatch(/Is called off.*Tom Walsh/);
});

test("a case that was only for suggestions is opened once, by the first that is accepted", async () => {
  const { owner, file } = await setUp();
  const draft = { kind: "draft_work", template: "research", case: "Find a roofer" };
  const { suggestions } = await file({ from: TOM, text: "Have your agent look" }, [
    { kind: "open_case", title: "Find a roofer" },
    { ...draft, title: "List roofers" },
    { ...draft, title: "Compare prices" },
  ]);
  expect([suggestions.length, (await owner("listCases")).total]).toEqual([2, 1]);
  for (const { id } of suggestions) await owner("decideProposal", { id, decision: "approve" });
  const { items } = await owner("listCases");
  expect(items.filter(({ title }: any) => title === "Find a roofer")).toMatchObject([{ taskCount: 2 }]);
});

test("erasing reaches a suggestion's words", async () => {
  const { owner, open, suggestCancelling } = await setUp();
  await suggestCancelling();
  await owner("eraseText", { text: "Forget the plans" });
  await owner("eraseText", { text: "Ida Berg" });
  expect(await open()).toMatchObject([{ quote: "[erased]", saidBy: "[erased]" }]);
  expect(JSON.stringify(await owner("listBatches"))).not.toContain("Forget the plans");
});

test("the catch-up says what each item changed, and the queue pages through suggestions", async () => {
  const { app, owner, suggestCancelling } = await setUp();
  await owner("markSeen");
  app.advanceClock(3600);
  const ids = [(await suggestCancelling()).suggestions[0].id, (await suggestCancelling()).suggestions[0].id];
  expect((await owner("getCatchUp")).since.items[0].detail).toBe("Suggested: Cancel “Send the plans”");

  const first = await owner("listReviewQueue", { limit: 1 });
  const second = await owner("listReviewQueue", { limit: 1, cursor: first.nextCursor });
  expect([first.items[0].id, second.items[0].id, second.nextCursor]).toEqual([...ids, null]);
});
