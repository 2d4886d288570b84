import { expect, test } from "vitest";
import { INTAKE_CHANNELS } from "@/lib/domain/intake/item";
import { openAppWithPeople } from "../support/intake";
import { getRefusalCode, type TestParticipant } from "../support/test-app";
import { claimAndSubmit, READY_TASK_INPUT } from "../support/work";

const VISIT = {
  channel: "calendar",
  externalId: "visit",
  title: "Molar check",
  from: "me@home.example",
  to: ["Ada Quill <ada@quill.example>"],
  event: { uid: "visit", start: "2027-03-04T10:00:00Z" },
};

async function seesMolar(reader: TestParticipant): Promise<boolean> {
  const answers = [
    await reader("search", { q: "molar" }),
    await reader("listAppointments"),
    await reader("listInbox", { stage: ["unfiled", "captured"] }),
    await reader("listTasks"),
    await reader("getNote", { path: "People/Ada Quill.md" }),
  ];
  return /molar/i.test(JSON.stringify(answers));
}

test.each([
  ...INTAKE_CHANNELS.map((channel) => {
    const item =
      channel === "calendar" ? VISIT : { channel, text: "Remind me to ask Ada Quill about the molar" };
    return [channel, "fileItem", { item }] as const;
  }),
  ["idea", "addIdea", { title: "A gold molar" }] as const,
  ["appointment", "addAppointment", { title: "Molar check", on: "2027-03-04" }] as const,
])("a new %s is hidden from a worker, and not from an operator", async (_, name, input) => {
  const app = await openAppWithPeople();
  await app.owner(name, input);
  await app.waitForIndex();
  expect(await seesMolar(await app.agent("Ant"))).toBe(false);
  expect(await seesMolar(await app.agent("Clerk", "operator"))).toBe(true);
});

test("a to-do that was typed in the Inbox can be handed to an agent, which then reads its source", async () => {
  const app = await openAppWithPeople();
  const ant = await app.agent("Ant");
  const { taskIds, sourceNote } = await app.owner("fileItem", {
    item: { channel: "capture", text: "Price a molar" },
  });
  const { title: _, status: __, ...policy } = READY_TASK_INPUT;
  await app.owner("updateTask", { id: taskIds[0], ...policy });
  await app.owner("moveTask", { id: taskIds[0], to: "ready" });
  const claim = await ant("claimTask", { id: taskIds[0] });
  expect((await ant("getNote", { path: sourceNote })).sensitivity).toBe("private");
  await ant("releaseClaim", { id: claim.id, reason: "Later" });
  expect(await claimAndSubmit(ant, taskIds[0])).toMatchObject({ outcome: "complete" });
});

test("raising an appointment raises the source note of each of its revisions", async () => {
  const app = await openAppWithPeople();
  const clerk = await app.agent("Clerk", "operator");
  for (const sequence of [0, 1])
    await app.owner("fileItem", { item: { ...VISIT, event: { ...VISIT.event, sequence } } });
  const [{ id }] = (await app.owner("listAppointments")).items;
  await app.owner("updateAppointment", { id, sensitivity: "restricted" });
  await app.waitForIndex();
  expect(await seesMolar(clerk)).toBe(false);
});

test("the to-do to prepare for an event rises when a restricted person is invited", async () => {
  const app = await openAppWithPeople({
    "People/Cy.md": "---\nemail: cy@clinic.example\nsensitivity: restricted\n---\n",
  });
  const { taskIds } = await app.owner("fileItem", { item: VISIT });
  await app.owner("fileItem", { item: { ...VISIT, title: "Surgery", to: ["cy@clinic.example"] } });
  const clerk = await app.agent("Clerk", "operator");
  expect(await getRefusalCode(clerk("getTask", { id: taskIds[0] }))).toBe("not_found");
});

test("a restricted person counts however far down the list of guests they are, and no guest is dropped", async () => {
  const app = await openAppWithPeople({
    "People/Cy.md": "---\nemail: cy@clinic.example\nsensitivity: restricted\n---\n",
  });
  const to = [
    ...Array.from({ length: 1100 }, (_, index) => `guest${index}@hall.example`),
    "cy@clinic.example",
  ];
  const { sourceNote } = await app.owner("fileItem", { item: { ...VISIT, to } });
  expect(await app.owner("getNote", { path: sourceNote })).toMatchObject({
    sensitivity: "restricted",
    properties: { to },
  });
});
