import { expect, test } from "vitest";
import { DAY_SECONDS } from "@/lib/domain/agenda/time";
import { catchUpTitlesByGroup, itemTitles, createTodo } from "../support/agenda";
import { openTestApp, getRefusalCode } from "../support/test-app";
import { writeFiles } from "../support/folders";

const born = (day: string) => `---\nbirthday: ${day}\n---\n`;

test("a birthday shows from two weeks before, once, whether a note or the list of people has it", async () => {
  const { owner } = await openTestApp({
    now: "2027-02-14T09:00:00.000Z",
    notes: {
      "People/Ada Quill.md": born("1992-02-29"),
      "People/Bo.md": born("03-01"),
      "People/Nobody.md": born("02-30"),
      "Templates/Person.md": born("02-20"),
      "People.md": [
        "- Eve, met 2020-02-20",
        "- Dee (birthday 02-14)",
        "- Flo: 1980-02-22",
        "## Birthdays",
        "- [[Ada Quill]]: 02-29",
        "- **Cy** – 2000-02-21",
        "## Last seen",
        "- Gus: 2027-02-23",
      ].join("\n"),
    },
  });
  expect((await owner("getCatchUp")).groups).toMatchObject([
    {
      key: "birthdays",
      items: [
        { title: "Dee", on: "2027-02-14", urgent: true },
        { title: "Cy", detail: "Turns 27", path: "People.md", line: 6 },
        { title: "Flo", detail: "Turns 47" },
        { title: "Ada Quill", on: "2027-02-28", detail: "Turns 35", path: "People/Ada Quill.md" },
      ],
    },
  ]);
  expect(await catchUpTitlesByGroup(owner, { on: "2028-02-29" })).toEqual({ birthdays: ["Ada Quill", "Bo"] });
});

test("a gift task is made once for each year's birthday", async () => {
  const app = await openTestApp({ now: "2027-12-25T09:00:00.000Z", notes: { "Ada.md": born("01-05") } });
  const { owner } = app;
  const gift = await owner("addGiftTask", { path: "Ada.md" });
  expect(gift).toMatchObject({ title: "Find a gift for Ada", dueOn: "2028-01-05", domain: "life" });
  await owner("completeTask", { id: gift.id });
  expect((await owner("addGiftTask", { path: "Ada.md" })).id).toBe(gift.id);
  expect((await owner("getCatchUp")).groups[0].items).toMatchObject([{ taskId: gift.id }]);
  expect(await getRefusalCode(owner("addGiftTask", { path: "Ada.md", line: 2 }))).toBe("invalid_input");
  app.advanceClock(20 * DAY_SECONDS);
  expect((await (await app.signIn())("addGiftTask", { path: "Ada.md" })).dueOn).toBe("2029-01-05");
});

test("a grant for one domain makes no gift task in another", async () => {
  const app = await openTestApp({ notes: { "Ada.md": born("03-05") } });
  const ant = await app.agent("Ant", "observer");
  await app.owner("issueGrant", {
    holderId: ant.id,
    actions: ["addGiftTask"],
    targets: { domains: ["work"] },
  });
  expect(await getRefusalCode(ant("addGiftTask", { path: "Ada.md" }))).toBe("forbidden");
  expect((await ant("addGiftTask", { path: "Ada.md", domain: "work" })).domain).toBe("work");
});

test("open lines count under any domain until they are ticked or a card tracks them", async () => {
  const lines = [
    "- [ ] Late 📅 2027-02-20",
    "- [ ] Now 📅 2027-03-01 ⏳ 2027-03-01",
    "- [ ] Planned ⏳ 2027-03-01",
    "- [ ] Soon 🔁 every week 📅 2027-03-04",
    "- [ ] Far 📅 2027-03-05",
    "- [x] Ticked 📅 2027-03-01",
    "```\n- [ ] Example 📅 2027-03-01\n```",
  ].join("\n");
  const app = await openTestApp({ notes: { "Plan.md": lines } });
  const { owner } = app;
  const groups = { overdue: ["Late"], today: ["Now", "Planned"], upcoming: ["Soon"] };
  expect(await catchUpTitlesByGroup(owner, { domain: "life" })).toEqual(groups);
  expect((await owner("getCatchUp")).groups[0].items).toMatchObject([
    { livesIn: "vault", path: "Plan.md", line: 1 },
  ]);

  const { id, repeat } = await owner("trackLine", { path: "Plan.md", line: 4 });
  expect(repeat).toMatchObject({ unit: "week", missed: "carry" });
  expect((await owner("getCatchUp")).groups[2].items).toMatchObject([{ taskId: id }]);
  await owner("moveTask", { id, to: "cancelled", reason: "It can live in the note" });
  writeFiles(app.vault, { "Plan.md": lines.replace("[ ] Late", "[x] Late") });
  await app.waitForIndex();
  expect(await catchUpTitlesByGroup(owner)).toEqual({ ...groups, overdue: undefined });
});

test("a task note counts until a card that links it has a day of its own", async () => {
  const { owner } = await openTestApp({
    notes: {
      "Tax.md": "---\ntype: task\ndeadline: 2027-03-01\n---\n",
      "Quote.md": "---\ntype: task\nstatus: waiting\nchase: 2027-02-27\n---\n",
      "Old.md": "---\ntype: task\nstatus: done\ndue: 2027-03-01\n---\n",
    },
  });
  const card = await createTodo(owner, "Send the return", { noteRefs: [{ path: "Tax.md" }] });
  expect(await catchUpTitlesByGroup(owner)).toEqual({ today: ["Tax"], chase: ["Quote"] });
  expect(itemTitles(await owner("listAgenda", { view: "waiting" }))).toEqual(["Quote"]);
  await owner("updateTask", { ...card, dueOn: "2027-03-01" });
  expect((await catchUpTitlesByGroup(owner)).today).toEqual(["Send the return"]);
  await owner("completeTask", card);
  expect(await catchUpTitlesByGroup(owner)).toEqual({ chase: ["Quote"] });
});

test("a note's dates show under its own domain, or under every domain if it has none", async () => {
  const due = (what: string, domain = "") =>
    `${domain && `---\ndomain: ${domain}\n---\n`}- [ ] ${what} 📅 2027-03-01\n`;
  const { owner } = await openTestApp({
    notes: {
      "Work/Office.md": due("Invoice"),
      "Work/Holiday.md": due("Pack", "Life"),
      "Loose.md": due("Post"),
      "Life/Ada.md": born("03-02"),
    },
  });
  const titles = async (domain?: string) =>
    Object.values<string[]>(await catchUpTitlesByGroup(owner, { domain }))
      .flat()
      .map((title) => title.split(" ")[0])
      .sort();
  expect(await titles("work")).toEqual(["Invoice", "Post"]);
  expect(await titles("life")).toEqual(["Ada", "Pack", "Post"]);
  expect(await titles()).toEqual(["Ada", "Invoice", "Pack", "Post"]);
});
