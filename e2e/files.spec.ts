import { readFileSync } from "node:fs";
import { writeFiles } from "../tests/support/folders";
import { ONE_PIXEL_PNG, loadedImageWidth } from "./support/files";
import { group, link, visit } from "./support/screen";
import { expect, test } from "./support/test";
import { waitForIndexedNotes } from "./support/work";

const SCRIPT = `<script>try { localStorage.setItem("ran", "yes") } catch {}</script>`;

test("attachments show, open in a new tab and download, with no script run and no proof in an address", async ({
  page,
  context,
  owner,
  vault,
}) => {
  writeFiles(vault, {
    "Files.md": "![[dot.png]] ![[plan.svg]] [[plan.svg|the plan]] [[list.txt]] [[café 1.html]]\n",
    "dot.png": ONE_PIXEL_PNG,
    "plan.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"><rect width="7" height="7" fill="red"/>${SCRIPT}</svg>`,
    "list.txt": SCRIPT,
    "café 1.html": SCRIPT,
  });
  await waitForIndexedNotes(owner, 4);
  const addresses: string[] = [];
  context.on("request", (request) => addresses.push(request.url()));
  const opened = async (name: string) =>
    (await Promise.all([context.waitForEvent("page"), link(page, name).click()]))[0];

  await visit(page, "/vault/Files");
  await expect.poll(() => loadedImageWidth(page.getByAltText("dot.png"))).toBe(1);
  await expect.poll(() => loadedImageWidth(page.getByAltText("plan.svg"))).toBe(7);
  const corner = await page.getByAltText("plan.svg").evaluate((image: HTMLImageElement) => {
    const canvas = document.createElement("canvas").getContext("2d")!;
    canvas.drawImage(image, 0, 0);
    return [...canvas.getImageData(6, 6, 1, 1).data];
  });
  expect(corner).toEqual([255, 0, 0, 255]);

  const plan = await opened("the plan");
  await expect.poll(() => loadedImageWidth(plan.getByAltText("plan.svg"))).toBe(7);
  // As "Open image in new tab" does.
  await plan.goto((await plan.getByAltText("plan.svg").getAttribute("src"))!);
  expect(await plan.evaluate(() => origin)).toBe("null");

  await expect(group(await opened("list.txt"), "The file’s text")).toHaveText(SCRIPT);
  const download = await (await opened("café 1.html")).waitForEvent("download");
  expect(download.suggestedFilename()).toBe("café 1.html");
  expect(readFileSync(await download.path(), "utf8")).toBe(SCRIPT);

  expect(await page.evaluate(() => localStorage.getItem("ran"))).toBeNull();
  expect(addresses.filter((address) => address.includes(owner.headers["docket-proof"]!))).toEqual([]);
});
