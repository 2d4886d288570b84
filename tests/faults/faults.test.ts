import { expect, onTestFinished, test } from "vitest";
import { createTempFolder } from "../support/folders";
import { sampleOf } from "../support/sweep";
import { FAULTS } from "./suite";

test.each(sampleOf(Object.entries(FAULTS), 3))("%s", { timeout: 300_000 }, async (_name, run) => {
  const { folder, remove } = createTempFolder();
  onTestFinished(remove);
  await expect(run(folder)).resolves.toBeTypeOf("string");
});
