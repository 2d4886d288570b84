import { expect, test } from "vitest";
import { abilitiesIn } from "@/components/access/abilities";
import { EVERY_ROLE } from "@/lib/contracts/operation";
import { operations } from "@/lib/contracts/operations";
import { roleAllows } from "@/lib/domain/authority/access";
import { keysOf } from "@/lib/domain/values";

test.each(EVERY_ROLE)("all that the %s role allows is put in plain words", (role) => {
  const actions = keysOf(operations).filter((name) => {
    const access = operations[name];
    return roleAllows(role, access) && !access.needsNoGrant && access.roles !== "public";
  });
  // Search is no ability of its own: it comes with reading.
  expect(abilitiesIn(actions).strays.filter((name) => name !== "search")).toEqual([]);
});
