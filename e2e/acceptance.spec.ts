import path from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import Sqlite from "better-sqlite3";
import { writeFiles } from "../tests/support/folders";
import { scriptCommandModel } from "../tests/support/scripted-command";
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

test("with a model, a second mail moves the first one's deadline and changes the project's Now", async ({
  page,
  owner,
  vault,
}) => {
  const project = "Projects/Spring catalogue.md";
  writeFiles(vault, {
    [ADA]: "---\ntype: person\nemail: ada@quill.example\ndomain: work\n---\nA client.\n",
    [project]: "For [[Ada Quill]].\n\n## Now\n- Goes to print on 15 March\n- Has 32 pages\n",
  });
  await waitForIndexedNotes(owner, 5);
  const dropFolder = writeFiles(path.join(path.dirname(vault), "drop"), {});
  const asks = "Please send the proofs by Friday.";
  const moves = "The proofs can wait until Tuesday.";
  const slips = "We now print on 22 March.";
  const mail = (headers: string[], text: string) =>
    ["From: Ada Quill <ada@quill.example>", ...headers, "", text, ""].join("\r\n");

  // The model is a scripted program, so this proves the road from mail to board and vault, and not understanding.
  const title = "Print the spring catalogue";
  const first = [
    { kind: "open_case", quote: asks, title, project },
    {
      kind: "add_todo",
      quote: asks,
      title: "Send the proofs",
      case: title,
      dueOn: "2027-03-05",
      people: [ADA],
    },
  ];
  const second = [
    { kind: "change_todo", quote: moves, todo: "T-1", dueOn: "2027-03-09" },
    {
      kind: "record_fact",
      quote: slips,
      note: project,
      now: "Goes to print on 22 March",
      replaces: "Goes to print on 15 March",
      log: "Printing moved from 15 to 22 March",
    },
  ];
  const { model } = scriptCommandModel(path.dirname(vault), [
    [[asks], { title: "Proofs", summary: "Ada wants the proofs.", steps: first }],
    [[moves], { title: "Later proofs", summary: "Printing is a week later.", steps: second }],
  ]);
  await expectOk(owner("PATCH", "/settings", { dropFolder, model }));
  const listTasks = async () => (await expectOk(owner("GET", "/tasks"))).items;

  await test.step("the first mail opens a case with a to-do", async () => {
    await visit(page, "/activity");
    const headers = [
      "Message-ID: <one@quill.example>",
      "Subject: Proofs",
      "Date: Tue, 2 Mar 2027 10:00:00 +0000",
    ];
    writeFiles(dropFolder, { "one.eml": mail(headers, asks) });
    await expect(region(page, "Batches")).toContainText("Send the proofs");
    expect(await listTasks()).toMatchObject([{ ref: "T-1", dueOn: "2027-03-05" }]);
  });

  await test.step("her reply moves that to-do, with no tap", async () => {
    await visit(page, "/c/C-1");
    const todo = row(region(page, "Tasks"), "Send the proofs");
    await expect(todo.locator('time[datetime="2027-03-05"]')).toBeVisible();
    const headers = [
      "Message-ID: <two@quill.example>",
      "In-Reply-To: <one@quill.example>",
      "Subject: Re: Proofs",
      "Date: Wed, 3 Mar 2027 10:00:00 +0000",
    ];
    writeFiles(dropFolder, { "two.eml": mail(headers, `${moves} ${slips}`) });
    await expect(todo.locator('time[datetime="2027-03-09"]')).toBeVisible();
    expect(await listTasks()).toMatchObject([{ ref: "T-1", dueOn: "2027-03-09" }]);
    expect((await expectOk(owner("GET", "/review-queue"))).total).toBe(0);
  });

  await test.step("the project's Now has the new day, and its Log the old one", async () => {
    await link(region(page, "Notes"), "Spring catalogue").click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Spring catalogue");
    await expect(page.getByRole("main")).toContainText("Goes to print on 22 March");
    const [now, log] = readNoteText(vault, project).split("## Log");
    expect(now).toContain("Goes to print on 22 March");
    expect(now).toContain("- Has 32 pages\n");
    expect(now).not.toContain("15 March");
    expect(log).toContain("Printing moved from 15 to 22 March");
  });
});
