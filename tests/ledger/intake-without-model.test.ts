import { expect, test } from "vitest";
import { openTestApp } from "../support/test-app";

const person = (email: string, more = "") => `---\nemail: ${email}\n${more}---\n`;
const NOTES = {
  "People/Ines Duarte.md": person("ines@duarte.example"),
  "People/Owen Pryce.md": person("owen@pryce.example"),
};
const fromInes = (externalId: string, text: string, inReplyTo?: string) => ({
  item: { channel: "mail", externalId, from: "ines@duarte.example", title: "Roof survey", text, inReplyTo },
});

test("a reply that moves a deadline stays in the inbox with its day, and adds nothing", async () => {
  const { owner } = await openTestApp({ notes: NOTES });
  const { caseId } = await owner("fileItem", fromInes("1", "Could you send me the drawings by Wednesday?"));
  const reply = await owner("fileItem", fromInes("2", "The drawings can wait until Friday.", "1"));
  expect(reply).toMatchObject({ outcome: "inbox", caseId, taskIds: [] });
  expect((await owner("listInbox")).items).toMatchObject([{ dueOn: "2027-03-05" }]);
  expect((await owner("listTasks")).items).toMatchObject([{ dueOn: "2027-03-03" }]);
});

test("a month that two matters share does not join them", async () => {
  const { owner } = await openTestApp({ notes: NOTES });
  const { item } = fromInes("1", "Can you book the scaffold for the April works?");
  const first = await owner("fileItem", { item: { ...item, title: "April works" } });
  const second = await owner("fileItem", {
    item: { ...item, externalId: "2", title: "April", text: "Can you pay the April rent?" },
  });
  expect([first.caseRef, second.caseRef]).toEqual(["C-1", "C-2"]);
});

test("a voice note that wanders over several matters puts none of them in somebody's case", async () => {
  const { owner } = await openTestApp({ notes: NOTES });
  await owner("fileItem", fromInes("1", "Could you send me the drawings?"));
  const text = "Ines says the roof survey is slipping to 18 March. I have to renew the parking permit.";
  const filed = await owner("fileItem", { item: { channel: "voice", text } });
  expect(filed).toMatchObject({ outcome: "inbox", caseId: null, taskIds: [expect.any(String)] });
});
