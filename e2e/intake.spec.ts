import { writeFiles } from "../tests/support/folders";
import { SAMPLE_MAIL, PEOPLE_NOTES, SAMPLE_INTAKE_PLAN } from "../tests/support/items";
import { type HttpCaller, expectOk } from "../tests/support/server";
import { readNoteText, snapshotFolderEntries } from "./support/files";
import {
  button,
  field,
  goTo,
  goToSettings,
  group,
  link,
  pressWhenSteady,
  region,
  row,
  toast,
  visit,
} from "./support/screen";
import { expect, test } from "./support/test";
import { waitForIndexedNotes } from "./support/work";
const say = (by: HttpCaller, text: string) =>
  expectOk(by("POST", "/intake", { item: { channel: "voice", text } }));

test.beforeEach(async ({ vault, owner }) => {
  writeFiles(vault, {
    ...PEOPLE_NOTES,
    "People/Sam Hale.md": "A roofer.",
    "People/Sam Ito.md": "A dentist.",
  });
  await waitForIndexedNotes(owner, 7);
});

test("single keys answer a question, file an item, and take that back", async ({ page, owner, vault }) => {
  await say(owner, "I need to call Sam about the appointment.");
  await say(owner, "That place by the station with the blue door.");
  await say(owner, "Lovely light on the river this morning.");
  await visit(page, "/");
  await link(row(region(page, "To file"), "Which Sam"), "File it").click();
  const item = region(page, "Item to file");

  await expect(button(item, "Sam Ito")).toBeVisible();
  await pressWhenSteady(page, "2");
  await expect(item).toContainText("blue door");
  await expect.poll(() => readNoteText(vault, "People/Sam Ito.md")).toContain("C-1");
  expect(readNoteText(vault, "People/Sam Hale.md")).toBe("A roofer.");

  // The second key of a chord is not a filing key.
  await page.keyboard.type("gi");
  await page.keyboard.press("s");
  await expect(item).toContainText("Lovely light");
  await pressWhenSteady(page, "e");
  await button(toast(page, "Archived"), "Undo").click();
  await expect(item).toContainText("1 of 2");

  await pressWhenSteady(page, "i");
  await expect(item).toContainText("Lovely light");
  await pressWhenSteady(page, "t");
  await expect(page.getByRole("heading", { name: "Everything is filed" })).toBeVisible();
  await button(page, "Ideas").click();
  await button(row(page, "blue door"), "Make it a to-do").click();
  await expect.poll(async () => (await expectOk(owner("GET", "/tasks"))).total).toBe(3);
});

test("dropped files are filed, and one that cannot be read says why", async ({ page }) => {
  await visit(page, "/inbox");
  const files = {
    "proofs.eml": `From: ${SAMPLE_MAIL.from}\nSubject: ${SAMPLE_MAIL.title}\n\n<b>Hello</b>. ${SAMPLE_MAIL.text}\n`,
    "standup.vtt": "WEBVTT\n",
  };
  const dataTransfer = await page.evaluateHandle((all) => {
    const transfer = new DataTransfer();
    for (const [name, text] of Object.entries(all)) transfer.items.add(new File([text], name));
    return transfer;
  }, files);
  await page.getByRole("main").dispatchEvent("drop", { dataTransfer });

  await expect(region(page, "Item to file")).toContainText("The transcript is empty");
  await expect(row(page, "proofs.eml")).toContainText("1 filed");
  await page.locator("input[type=file]").setInputFiles({
    name: "again.eml",
    mimeType: "message/rfc822",
    buffer: Buffer.from(files["proofs.eml"]),
  });
  await expect(row(page, "again.eml")).toContainText("1 seen before");

  await link(row(page, "proofs.eml"), "Open C-1").click();
  await region(page, "Messages").getByText(SAMPLE_MAIL.title).click();
  await expect(group(page, "What it says")).toContainText("<b>Hello</b>");
});

test("with auto-sync off, a plan is edited and approved, or declined", async ({ page, owner, vault }) => {
  await expectOk(owner("PATCH", "/settings", { autoSync: false }));
  const before = snapshotFolderEntries(vault);
  await expectOk(owner("POST", "/intake", { item: SAMPLE_MAIL, plan: SAMPLE_INTAKE_PLAN }));
  await say(owner, "I need to ring Bo Reed about the fair.");
  await visit(page, "/review");

  await field(page, "Title of the case").fill("Brochure");
  await field(page, "To-do 1").fill("Sign and scan the proofs");
  await page.keyboard.press("Enter");
  await page.getByLabel("Make a note for Cy Novak").uncheck();
  // The edits outlive a look at the next item.
  await page.keyboard.press("j");
  await expect(group(page, "What it says")).toContainText("Bo Reed");
  await page.keyboard.press("k");
  await expect(field(page, "Title of the case")).toHaveValue("Brochure");
  expect(snapshotFolderEntries(vault)).toEqual(before);
  await button(page, "Approve and file").click();

  await expect(group(page, "What it says")).toContainText("Bo Reed");
  await button(page, "Decline").click();
  await expect(page.getByText("Nothing to review")).toBeVisible();
  expect(await expectOk(owner("GET", "/cases/C-1"))).toMatchObject({
    title: "Brochure",
    tasks: [{ title: "Sign and scan the proofs", dueOn: "2027-03-02" }],
    messages: [{ entityNotes: ["People/Ada Quill.md"] }],
  });

  await goTo(page, "Activity");
  await button(row(region(page, "Batches"), "Declined"), "File it again")
    .first()
    .click();
  await expect.poll(async () => (await expectOk(owner("GET", "/cases"))).total).toBe(2);
});

test("a batch is corrected and undone from Activity", async ({ page, owner, vault }) => {
  await expectOk(owner("POST", "/intake", { item: SAMPLE_MAIL }));
  await visit(page, "/activity");
  await button(page, "Wrong person or case…").click();
  await page.getByLabel("It concerns").click();
  await field(page, "Find a note").fill("Bo Reed");
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("It concerns", { exact: true })).toHaveText("Bo Reed");
  await page.getByLabel("It does not concern").selectOption("Ada Quill");
  await button(page, "Correct it").click();
  await expect(region(page, "Batches")).toContainText("Linked Bo Reed instead of Ada Quill");

  for (const left of [1, 0]) {
    await button(page, "Undo").first().click();
    await expect(button(page, "Undo")).toHaveCount(left);
  }
  expect((await expectOk(owner("GET", "/cases/C-1"))).lane).toBe("dropped");
  await expect.poll(() => readNoteText(vault, "People/Bo Reed.md")).toBe(PEOPLE_NOTES["People/Bo Reed.md"]);
});

test("the same correction twice proposes a rule, which works once it is confirmed", async ({
  page,
  owner,
}) => {
  const mail = (title: string) =>
    expectOk(
      owner("POST", "/intake", {
        item: { ...SAMPLE_MAIL, externalId: title, title, text: `Can you bring the ${title}?` },
      }),
    );
  for (const title of ["Tent", "Kayak"]) {
    await visit(page, `/c/${(await mail(title)).caseRef}`);
    await group(page, "Properties").getByLabel("Domain").selectOption("life");
    await expect(toast(page, "Saved")).toBeVisible();
  }

  await goTo(page, "Activity");
  await expect(page.getByText("2 corrections in the last 2 items")).toBeVisible();
  await button(page, "Keep as a fixture").click();
  await expect(toast(page, "Kept as a fixture")).toBeVisible();
  await button(page, "Fixtures").click();
  await expect(region(page, "Fixtures")).toContainText("Filed otherwise");
  await button(row(page, "is from ada@quill.example, file it under life"), "Confirm").click();
  await expect(region(page, "Fixtures")).toContainText("Filed as you want");

  await goToSettings(page, "Intake");
  await button(region(page, "Filing rules"), "Edit").click();
  await page.getByLabel("Lane of a new case").selectOption("doing");
  await button(page, "Save the rule").click();
  await expect(region(page, "Filing rules")).toContainText("open its case in Doing");
  expect(await expectOk(owner("GET", `/cases/${(await mail("Stove")).caseId}`))).toMatchObject({
    domain: "life",
    lane: "doing",
  });
});
