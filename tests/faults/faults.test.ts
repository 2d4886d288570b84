import { expect, onTestFinished, test } from "vitest";
import { createTempFolder } from "../support/folders";
import { FAULTS } from "./suite";

test.each(FAULTS)("%s", { timeout: 300_000 }, async (_name, run, size) => {
  const { folder, remove } = createTempFolder();
  onTestFinished(remove);
  await expect(run(folder, size)).resolves.toBeTypeOf("string");
});
