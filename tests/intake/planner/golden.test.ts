import { expect, test } from "vitest";
import { BLIND } from "./blind";
import { GOLDEN } from "./golden";
import { faultsOf, scoreOf } from "./score";

test.each(GOLDEN)("$name", (example) => {
  expect(faultsOf(example)).toEqual({});
});

test("of the items written without sight of the planner, nine in ten are placed, and none with a wrong person", () => {
  const { placed, faultCounts, failures } = scoreOf(BLIND);
  const found = JSON.stringify(failures, null, 2);
  expect(placed, found).toBeGreaterThanOrEqual(0.9);
  expect(faultCounts.wrongPerson, found).toBe(0);
});
