import path from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import Sqlite from "better-sqlite3";
import { writeFiles } from "../tests/support/folders";
import { DOCKET_BIN, runDocketCli as command, expectOk } from "../tests/support/server";
import { readNoteText, snapshotFolderEntries } from "./support/files";
import { button, field, goTo, link, region, row, toast, visit } from "./support/screen";
import { expect, test } from "./support/test";
import { waitForIndexedNotes } from "./support/work";

const ADA = "People/Ada Quill.md";
const SAID =
  "Just got off the phone with Ada Quill about the spring catalogue. I need to send her a quote by Friday.";
const MAIL = [
  "Message-ID: <catalogue@quill.example>",
  "From: Ada Quill <ada@quill.example>",
  "Subject: Spring catalogue",
  "Date: Tue, 2 Mar 2027 10:00:00 +0000",
  "",
  "Could you also price a version with forty pages?",
  "",
].join("\r\n");

test("a voice note and a mail file themselves, and a process opens a tracked case", async ({
  page,
  docket,
  owner,
  vault,
}) => {
  const beside = (name: string) => path.join(path.dirname(vault), name);
  writeFiles(vault, {
    [ADA]: "---\ntype: person\nemail: ada@quill.example\ndomain: work\n---\nA client.\n",
    "Projects/Harbour app.md": "Due in May.\n\n- [x] The tests pass\n- [ ] Write the release notes\n",
  });
  await waitForIndexedNotes(owner, 5);
  const dictation = new Sqlite(beside("transcriptions.db")).exec(
    "create table transcriptions (id integer primary key, text text, created_at text, deleted_at text)",
  );
  const dropFolder = writeFiles(beside("drop"), {});

  await visit(page, "/settings/intake");
  const intake = region(page, "Intake");
  await field(intake, "OpenWhispr’s database").fill(dictation.name);
  await intake.getByLabel("File each voice note").check();
  await field(intake, "Drop folder").fill(dropFolder);
  await button(intake, "Save").click();
  await expect(toast(page, "Settings saved")).toBeVisible();

  await test.step("a voice note about a client arrives", async () => {
    await goTo(page, "Activity");
    dictation.prepare("insert into transcriptions values (1, ?, '2027-03-01 09:00:00', null)").run(SAID);
    await expect(region(page, "Batches")).toContainText("Opened the case");

    const card = await expectOk(owner("GET", "/cases/C-1"));
    expect(card).toMatchObject({ lane: "todo", domain: "work", tasks: [{ dueOn: "2027-03-05" }] });
    const [{ sourceNote }] = card.messages;
    expect(card.noteRefs).toEqual([{ path: ADA }, { path: sourceNote }]);
    await expect.poll(() => readNoteText(vault, ADA)).toContain(`[[${path.basename(sourceNote, ".md")}]]`);
    expect(readNoteText(vault, ADA)).toContain("/c/C-1");
    for (const words of [SAID, "[[Ada Quill]]", "/c/C-1"])
      expect(readNoteText(vault, sourceNote)).toContain(words);
  });

  await test.step("a mail on that matter joins the same case", async () => {
    await visit(page, "/c/C-1");
    writeFiles(dropFolder, { "catalogue.eml": MAIL });
    await expect(row(region(page, "Messages"), "Mail from Ada Quill")).toBeVisible();
    await expect(region(page, "Tasks").getByRole("listitem")).toContainText(["quote", "forty pages"]);
    await expect.poll(() => readNoteText(vault, ADA)).toContain("[[2027-03-02 Spring catalogue]]");
    expect((await expectOk(owner("GET", "/cases"))).total).toBe(1);
  });

  await test.step("both again change nothing", async () => {
    const state = async () => [snapshotFolderEntries(vault), (await expectOk(owner("GET", "/events"))).total];
    const before = await state();
    const { stdout } = command(["ingest", dictation.name, dropFolder, "--json"], {
      DOCKET_HOME: docket.home,
    });
    expect(JSON.parse(stdout).items).toMatchObject([{ outcome: "duplicate" }, { outcome: "duplicate" }]);
    expect(await state()).toEqual(before);
  });

  await test.step("the card and the person are one click apart", async () => {
    await link(region(page, "Notes"), "Ada Quill").click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Ada Quill");
    await row(region(page, "Open work"), "C-1").getByRole("link").click();
    await expect(region(page, "Messages")).toBeVisible();
  });

  await test.step("the example process needs only its file and the tools", async () => {
    const { token } = await docket.agent("Clerk", "operator");
    const client = new Client({ name: "acceptance", version: "1" });
    const env = { DOCKET_URL: docket.url, DOCKET_TOKEN: token };
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [DOCKET_BIN, "mcp"], env }),
    );
    const { messages } = await client.getPrompt({ name: "check-release-readiness" });
    const skill = (messages[0]!.content as { text: string }).text;

    // In place of a model: each call is made as the file writes it, with its blanks filled as the file says.
    const blanks: Record<string, string> = { PROJECT: "Harbour app", SUMMARY: "Not ready." };
    for (const [, call] of skill.matchAll(/```json\n(.*?)```/gs)) {
      const { tool, arguments: input } = JSON.parse(
        call!.replace(/\b[A-Z_]{3,}\b/g, (blank) => blanks[blank]!),
      );
      const result = await client.callTool({ name: tool, arguments: input });
      const answer = result.content.map((part: any) => part.text).join("\n");
      expect(result.isError, answer).toBeFalsy();
      if (tool === "search") blanks.NOTE_PATH = JSON.parse(answer).items[0].path;
      if (tool === "read_note") blanks.GAP = /- \[ \] ([\w ]+)/.exec(answer)![1]!;
      if (tool === "create_case") blanks.CASE_REF = JSON.parse(answer).ref;
    }
    await client.close();

    await goTo(page, "Board");
    await link(region(page, "To do"), "Release check: Harbour app").click();
    await expect(region(page, "Tasks")).toContainText("Write the release notes");
    await expect(link(region(page, "Notes"), "Harbour app")).toBeVisible();
    expect(readNoteText(vault, "Projects/Harbour app.md")).toContain("Release check opened as C-2");
  });
  dictation.close();
});
