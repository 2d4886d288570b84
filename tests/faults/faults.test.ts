import { expect, onTestFinished, test } from "vitest";
import { createTempFolder } from "../support/folders";
import { FAULTS } from "./suite";

test.each(Object.entries(FAULTS))("%s", { timeout: 300_000 }, async (_name, run) => {
  const { folder, remove } = createTempFolder();
  onTestFinished(remove);
  await expect(run(folder)).resolves.toBeTypeOf("string");
});
