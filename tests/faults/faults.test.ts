import { expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../support/folders";
import { FAULTS } from "./suite";

test.each(FAULTS)("%s", { timeout: 300_000 }, async (_name, run, size) => {
  const { folder, remove } = scratchFolder();
  onTestFinished(remove);
  await expect(run(folder, size)).resolves.toBeTypeOf("string");
});
