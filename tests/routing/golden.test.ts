import { expect, test } from "vitest";
import { GOLDEN } from "./golden";
import { faultsOf } from "./score";

test.each(GOLDEN)("$name", (example) => {
  expect(faultsOf(example)).toEqual({});
});
