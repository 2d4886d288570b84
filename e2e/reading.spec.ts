import { writeFiles } from "../tests/support/folders";
import { expectOk } from "../tests/support/server";
import { ONE_PIXEL_PNG, readNoteText, loadedImageWidth } from "./support/files";
import { button, field, goTo, group, link, region, row, searchBox, toast, visit } from "./support/screen";
import { expect, E2E_NOTES, test } from "./support/test";
import { addCase, addTask, waitForIndexedNotes } from "./support/work";

const FILLER = "A line.\n\n".repeat(40);

test("every form of link leads where the server resolved it", async ({ page, owner, vault }) => {
  writeFiles(vault, {
    "Projects/Ida.md": "The nearer namesake.\n",
    "Projects/a _b_ c.md": "Underscores.\n",
    "Projects/Forms.md": `---
owner: "[[People/Ida|the neighbour]]"
---
## About [[garden]]
[[Ida]], [[a _b_ c]], [by address](../People/Ida.md), [spaced](a%20_b_%20c.md), [[Nowhere]], \`[[Ida]]\`.

| Link |
|---|
| [[Hedges\\|in a table]] |

![[dot.png|40]] ![A dot](dot.png) [[Quote.pdf]] [the web](https://example.invalid/)
`,
    "Files/dot.png": ONE_PIXEL_PNG,
    "Files/Quote.pdf": "Not really one.",
  });
  await waitForIndexedNotes(owner, 6);
  const article = (await visit(page, "/vault/Projects/Forms.md")).getByRole("article");

  for (const [name, href] of Object.entries({
    "the neighbour": "/vault/People/Ida.md",
    garden: "/vault/Projects/Garden.md",
    Ida: "/vault/Projects/Ida.md",
    "a _b_ c": "/vault/Projects/a%20_b_%20c.md",
    "by address": "/vault/People/Ida.md",
    spaced: "/vault/Projects/a%20_b_%20c.md",
    "in a table": "/vault/Resources/Hedges.md",
    "Quote.pdf": "/files/Files/Quote.pdf",
    "the web": "https://example.invalid/",
  }))
    await expect(link(article, name)).toHaveAttribute("href", href);
  await expect(article.getByTitle("Not in the vault")).toHaveText("Nowhere");
  await expect(article.locator("code")).toHaveText("[[Ida]]");
  await expect(article.getByAltText("dot.png")).toHaveAttribute("width", "40");
  await expect.poll(() => loadedImageWidth(article.getByAltText("A dot"))).toBe(1);

  await link(article, "in a table").click();
  await expect(row(region(page, "Linked from"), "Forms")).toContainText("in a table");
});

test("a link opens at a nested heading or a block, and Back returns", async ({ page, owner, vault }) => {
  writeFiles(vault, {
    "Start.md": "[[Years#2027#Costs]]\n",
    "Years.md": `# 2026\n## Costs\nLow. ^cheap\n\n${FILLER}# 2027\n## Costs\nHigh, unlike [[#^cheap|before]].\n\n${FILLER}`,
  });
  await waitForIndexedNotes(owner, 5);
  await visit(page, "/vault/Start.md");
  await link(page, "Years › 2027 › Costs").click();
  const costs = page.getByRole("heading", { name: "Costs" });
  await expect(costs.last()).toBeInViewport();
  await expect(costs.first()).not.toBeInViewport();

  await link(page, "before").click();
  await expect(page.locator("[data-found]")).toHaveText("Low.");
  await expect(costs.first()).toBeInViewport();
  await expect(link(page, "Open in Obsidian")).toHaveAttribute("href", /%23%5Echeap$/);
  await goTo(page, "Board");
  await page.goBack();
  await expect(page.locator("[data-found]")).toHaveText("Low.");
});

test("comments are hidden, callouts and highlights drawn, and tags lead to search", async ({
  page,
  owner,
  vault,
}) => {
  writeFiles(vault, {
    "Marks.md": `Seen %%secret **one**%% too, 100%% sure.

%%
## secret two

- [ ] secret three
%%

> [!warning] Mind the frost
> Plant ==after **May**==, if a == b. #spring/late

\`\`\`
%% code %% [[Ida]] #not
\`\`\`
`,
  });
  await waitForIndexedNotes(owner, 4);
  const article = (await visit(page, "/vault/Marks.md")).getByRole("article");
  await expect(article.locator("p").first()).toHaveText("Seen too, 100%% sure.");
  await expect(article).not.toContainText("secret");
  await expect(article.locator("[data-callout=warn] p")).toHaveText([
    "Mind the frost",
    "Plant after May, if a == b. #spring/late",
  ]);
  await expect(article.locator("mark")).toHaveText("after May");
  await expect(article.locator("pre")).toHaveText("%% code %% [[Ida]] #not");
  await link(article, "#spring/late").click();
  await expect(searchBox(page)).toHaveValue("#spring/late");
  await expect(region(page, "Results").getByRole("link")).toHaveText([/^Marks/]);
});

test("an open note follows outside edits, and still reads when its properties break", async ({
  page,
  vault,
}) => {
  const write = (properties: string, body: string) =>
    writeFiles(vault, { "Fence.md": `---\n${properties}\n---\n${body}\n` });
  write('type: task\nstatus: waiting\ndue: 2020-03-04\nwaiting_on: "[[Ida]]"', "Mend it.");
  await visit(page, "/vault/Fence.md");
  await expect(group(page, "Task note")).toHaveText(/Waiting.*Due 4 Mar 2020.*Waiting on Ida/);
  await field(page, "A line for the Log").fill("Half a thought");

  write("type: [task", "Mend it soon.");
  await expect(page.getByRole("article")).toContainText(/properties.*Mend it soon\./is);
  await expect(group(page, "Task note")).toBeHidden();
  await expect(field(page, "A line for the Log")).toHaveValue("Half a thought");
});

test("a long note is shown in parts, and one that is nested without end still opens", async ({
  page,
  vault,
}) => {
  writeFiles(vault, {
    "Long.md": `${`${"word ".repeat(200)}\n\n`.repeat(150)}The end.\n`,
    "Deep.md": `${">".repeat(20_000)} The bottom.\n\n${"- ".repeat(3000)}x\n\n${"*a ".repeat(500)}${"a* ".repeat(500)}\n`,
  });
  const article = (await visit(page, "/vault/Long.md")).getByRole("article");
  await expect(article.getByText("The end.")).toHaveCount(0);
  await button(article, "Show more of this long note").click();
  await expect(article.getByText("The end.")).toBeVisible();
  await visit(page, "/vault/Deep.md");
  await expect(article).toContainText("The bottom.");
});

test("a person’s note leads to the open work with them, before what is past", async ({ page, owner }) => {
  const noteRefs = [{ path: "People/Ida.md" }];
  await addCase(owner, "Borrow her ladder", { noteRefs, lane: "done" });
  await addTask(owner, "Return her shears", { noteRefs });
  await waitForIndexedNotes(owner, 3);
  await visit(page, "/vault");
  await searchBox(page).fill("ida");
  await page.keyboard.press("Enter");
  await expect(region(page, "Past work").getByRole("link")).toHaveText(["Borrow her ladder"]);
  await expect(region(page, "Open work").getByRole("link")).toHaveText(["Return her shears"]);
  await expect(row(region(page, "Linked from"), "Garden")).toContainText("Ask Ida about hedges.");
  await link(page, "Return her shears").click();
  await expect(page).toHaveURL("/t/T-1");
});

test("tracking a line makes an unverified draft, and a tick does not finish it", async ({
  page,
  owner,
  vault,
}) => {
  const list =
    "---\ntype: list\n---\n- [x] Dig\n- [ ] Buy twine ^twine\n  - [/] Find https://shop.invalid\n- [-] Weed\n";
  writeFiles(vault, { "List.md": list });
  const article = (await visit(page, "/vault/List.md")).getByRole("article");
  await expect(button(article, "Track this line")).toHaveCount(2);
  await button(article, "Track this line").first().click();
  await link(article, "Tracked as T-1").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Buy twine");
  await expect(page.getByText("It is still open there.")).toBeVisible();
  expect(readNoteText(vault, "List.md")).toBe(list);

  writeFiles(vault, { "List.md": list.replace("[ ]", "[x]") });
  await expect(page.getByText("It is ticked there.")).toBeVisible();
  await expect(page.getByText("Unverified", { exact: true })).toBeVisible();
  expect((await expectOk(owner("GET", "/tasks/T-1"))).status).toBe("draft");
  writeFiles(vault, { "List.md": "Nothing.\n" });
  await expect(page.getByText("It is no longer there.")).toBeVisible();
  await visit(page, "/board?view=tasks");
  await expect(row(region(page, "Draft"), "Buy twine")).toContainText("Unverified");
});

test("a Log line and the list of cases can be written from the note, and undone", async ({
  page,
  owner,
  vault,
}) => {
  // A project's note would list the case by itself.
  const hedges = "Resources/Hedges.md";
  await addCase(owner, "Replant the garden", { noteRefs: [{ path: hedges }] });
  await visit(page, `/vault/${hedges}`);
  await field(page, "A line for the Log").fill("Ordered the whips.");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("article")).toContainText(/\d{4}-\d\d-\d\d.*Ordered the whips\./);
  await button(toast(page, "Added to the Log"), "Undo").click();
  await expect(page.getByRole("article")).not.toContainText("Ordered the whips.");
  expect(readNoteText(vault, hedges)).toBe(E2E_NOTES[hedges]);

  await button(page, "List its cases in this note").click();
  await expect(group(page, "Properties").getByRole("link")).toHaveAttribute("href", /\/c\/C-1$/);
  writeFiles(vault, { [hedges]: `${readNoteText(vault, hedges)}My own line.\n` });
  await page.keyboard.press("ControlOrMeta+z");
  await expect(toast(page, "“Hedges” has been changed since")).toBeVisible();
  expect(readNoteText(vault, hedges)).toMatch(/C-1.*My own line/s);
});
