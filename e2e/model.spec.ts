// The model is a stand-in server with scripted answers.
import { startMockServer } from "../tests/support/mock-server";
import { button, field, visit } from "./support/screen";
import { expect, test } from "./support/test";

test("the owner chooses a model, mends its key, and asks a question in the palette", async ({ page }) => {
  const sentences = [{ source: 1, quote: "Plant hornbeam.", text: "The advice is to plant hornbeam." }];
  const server = await startMockServer(({ headers, text }) => {
    if (headers.authorization !== "Bearer right") return { status: 401 };
    const content = JSON.stringify(text.includes("hornbeam") ? { sentences } : { sum: 42 });
    return { status: 200, body: { choices: [{ message: { content }, finish_reason: "stop" }] } };
  });
  try {
    await visit(page, "/welcome");
    await page.getByRole("combobox", { name: "Model" }).selectOption("openai");
    await field(page, "Address").fill(`${server.url}/v1`);
    await expect(page.getByText("will be sent to the server on this computer")).toBeVisible();
    await field(page, "Model’s name").fill("stand-in");
    await page.getByLabel("Key (optional)").fill("wrong");
    await button(page, "Save and test").click();
    await expect(page.getByText("the key is missing, wrong")).toBeVisible();

    await visit(page, "/settings/model");
    await page.getByLabel("Key (optional)").fill("right");
    await button(page, "Save and test").click();
    await expect(page.getByText("The model works.")).toBeVisible();
    await expect(page.getByLabel("Key (optional)")).toHaveValue("");
    await expect(page.getByText("2 of today’s 300 calls used.")).toBeVisible();

    await page.keyboard.press("Control+k");
    await page.getByRole("dialog").getByRole("combobox").fill("Which hedge should I plant?");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("option", { selected: true, name: "hornbeam" })).toHaveText(
      "The advice is to plant hornbeam.Hedges: “Plant hornbeam.”",
    );
    await page.keyboard.press("Enter");
    await expect(page).toHaveURL(/\/vault\/Resources\/Hedges/);
  } finally {
    await server.close();
  }
});
