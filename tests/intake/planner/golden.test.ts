import { expect, test } from "vitest";
import { pick } from "@/lib/domain/values";
import { BLIND } from "./blind";
import { GOLDEN } from "./golden";
import { faultsOf, HARMS, scoreOf } from "./score";

test.each([...GOLDEN, ...BLIND])("$name comes to no harm, and is not ignored", (example) => {
  expect(pick(faultsOf(example), [...HARMS])).toEqual({});
});

// Asking about everything would do no harm either. The manual gives these figures.
test("the rules file this many items by themselves", () => {
  expect([scoreOf(GOLDEN), scoreOf(BLIND)]).toEqual([
    { right: 50, inbox: 33, flawed: 4 },
    { right: 10, inbox: 19, flawed: 1 },
  ]);
});
