import { writeFiles } from "../tests/support/folders";
import { MAIL, PEOPLE, PLAN } from "../tests/support/items";
import { type Caller, ok } from "../tests/support/server";
import { readNote, snapshotOf } from "./support/files";
import { button, field, goTo, goToSettings, group, link, region, row, toast, visit } from "./support/screen";
import { expect, test } from "./support/test";
import { indexed } from "./support/work";
const say = (by: Caller, text: string) => ok(by("POST", "/intake", { item: { channel: "voice", text } }));

test.beforeEach(async ({ vault, owner }) => {
  writeFiles(vault, { ...PEOPLE, "People/Sam Hale.md": "A roofer.", "People/Sam Ito.md": "A dentist." });
  await indexed(owner, 7);
});

test("single keys answer a question, file an item, and take that back", async ({ page, owner, vault }) => {
  await say(owner, "I need to call Sam about the appointment.");
  await say(owner, "That place by the station with the blue door.");
  await say(owner, "Lovely light on the river this morning.");
  await visit(page, "/");
  await link(row(region(page, "To file"), "Which Sam"), "File it").click();
  const item = region(page, "Item to file");

  await expect(button(item, "Sam Ito")).toBeVisible();
  await page.keyboard.press("2");
  await expect(item).toContainText("blue door");
  await expect.poll(() => readNote(vault, "People/Sam Ito.md")).toContain("C-1");
  expect(readNote(vault, "People/Sam Hale.md")).toBe("A roofer.");

  // The second key of a chord is not a filing key.
  await page.keyboard.type("gi");
  await page.keyboard.press("s");
  await expect(item).toContainText("Lovely light");
  await page.keyboard.press("e");
  await button(toast(page, "Archived"), "Undo").click();
  await expect(item).toContainText("1 of 2");

  await page.keyboard.press("i");
  await expect(item).toContainText("Lovely light");
  await page.keyboard.press("t");
  await expect(page.getByRole("heading", { name: "Everything is filed" })).toBeVisible();
  await button(page, "Ideas").click();
  await button(row(page, "blue door"), "Make it a to-do").click();
  await expect.poll(async () => (await ok(owner("GET", "/tasks"))).total).toBe(3);
});

test("dropped files are filed, and one that cannot be read says why", async ({ page }) => {
  await visit(page, "/inbox");
  const files = {
    "proofs.eml": `From: ${MAIL.from}\nSubject: ${MAIL.title}\n\n<b>Hello</b>. ${MAIL.text}\n`,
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
  await region(page, "Messages").getByText(MAIL.title).click();
  await expect(group(page, "What it says")).toContainText("<b>Hello</b>");
});

test("with auto-sync off, a plan is edited and approved, or declined", async ({ page, owner, vault }) => {
  await ok(owner("PATCH", "/settings", { autoSync: false }));
  const before = snapshotOf(vault);
  await ok(owner("POST", "/intake", { item: MAIL, plan: PLAN }));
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
  expect(snapshotOf(vault)).toEqual(before);
  await button(page, "Approve and file").click();

  await expect(group(page, "What it says")).toContainText("Bo Reed");
  await button(page, "Decline").click();
  await expect(page.getByText("Nothing to review")).toBeVisible();
  expect(await ok(owner("GET", "/cases/C-1"))).toMatchObject({
    title: "Brochure",
    tasks: [{ title: "Sign and scan the proofs", dueOn: "2027-03-02" }],
    messages: [{ entityNotes: ["People/Ada Quill.md"] }],
  });

  await goTo(page, "Activity");
  await button(row(region(page, "Batches"), "Declined"), "File it again")
    .first()
    .click();
  await expect.poll(async () => (await ok(owner("GET", "/cases"))).total).toBe(2);
});

test("a batch is corrected and undone from Activity", async ({ page, owner, vault }) => {
  await ok(owner("POST", "/intake", { item: MAIL }));
  await visit(page, "/activity");
  await button(page, "Wrong person or case…").click();
  await page.getByLabel("It concerns").click();
  await field(page, "Find a note").fill("Bo Reed");
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("It concerns", { exact: true })).toHaveText("Bo Reed");
  await button(page, "Correct it").click();
  await expect(region(page, "Batches")).toContainText("Linked Bo Reed instead of Ada Quill");

  for (const left of [1, 0]) {
    await button(page, "Undo").first().click();
    await expect(button(page, "Undo")).toHaveCount(left);
  }
  expect((await ok(owner("GET", "/cases/C-1"))).lane).toBe("dropped");
  await expect.poll(() => readNote(vault, "People/Bo Reed.md")).toBe(PEOPLE["People/Bo Reed.md"]);
});

test("the same correction twice proposes a rule, which works once it is confirmed", async ({
  page,
  owner,
}) => {
  const mail = (title: string) =>
    ok(
      owner("POST", "/intake", {
        item: { ...MAIL, externalId: title, title, text: `Can you bring the ${title}?` },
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
  expect(await ok(owner("GET", `/cases/${(await mail("Stove")).caseId}`))).toMatchObject({
    domain: "life",
    lane: "doing",
  });
});
