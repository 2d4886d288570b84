import { expect, test } from "vitest";
import { effectiveRisk, type Policy, TODO_POLICY } from "@/lib/domain/work/policy";
import { loosenedPolicyFields } from "@/lib/domain/work/policy-change";
import { listPolicyProblems } from "@/lib/domain/work/ready-gate";

const POLICY: Policy = {
  ...TODO_POLICY,
  nextAction: "Count",
  definitionOfDone: ["Counted"],
  requiredEvidence: ["command"],
  executionMode: "agent_prepare",
  riskLevel: "low",
  reviewGate: "none",
};

test.each<[Partial<Policy>, string]>([
  [{}, "low"],
  [{ allowedEffects: ["read", "edit_code"] }, "medium"],
  [{ riskLevel: "high", allowedEffects: ["read"] }, "high"],
  [{ allowedEffects: ["juggle"] }, "high"],
  [{ allowedEffects: ["change_privacy"] }, "restricted"],
])("the risk of %j is %s", (change, risk) => {
  expect(effectiveRisk({ ...POLICY, ...change }, {})).toBe(risk);
});

test.each<[Partial<Policy>, string[]]>([
  [{}, []],
  [{ riskLevel: "medium" }, ["reviewGate"]],
  [{ riskLevel: "medium", reviewGate: "peer" }, []],
  [{ allowedEffects: ["deploy"], reviewGate: "human" }, ["reviewGate"]],
  [{ allowedEffects: ["deploy"], reviewGate: "human_before_effect" }, []],
  [{ riskLevel: "restricted", reviewGate: "human_before_effect" }, ["reviewGate"]],
  [
    { executionMode: "agent_execute_low_risk", allowedEffects: ["edit_notes"] },
    ["reviewGate", "executionMode"],
  ],
  [{ allowedEffects: ["read"], forbiddenEffects: ["read"] }, ["allowedEffects"]],
  [{ ...TODO_POLICY, riskLevel: "high" }, []],
])("with %j the ready gate asks for %j", (change, fields) => {
  expect(listPolicyProblems({ ...POLICY, ...change }, {}).map((gap) => gap.path)).toEqual(fields);
});

test.each<Partial<Policy>>([
  { definitionOfDone: ["Counted", "Polished"] },
  { requiredEvidence: ["command", "note"] },
  { executionMode: "agent_suggest" },
  { riskLevel: "medium" },
  { forbiddenEffects: ["send"] },
  { reviewGate: "peer" },
  { planRequired: true },
  { reviewsRequired: 2 },
])("%j tightens a policy, and taking it back loosens it", (change) => {
  expect(loosenedPolicyFields(POLICY, { ...POLICY, ...change })).toEqual([]);
  expect(loosenedPolicyFields({ ...POLICY, ...change }, POLICY)).toEqual(Object.keys(change));
});

test.each<Partial<Policy>>([
  { executionMode: "human_only" },
  { nextAction: "Count roughly" },
  { definitionOfDone: ["Guessed"] },
  { allowedEffects: ["read"] },
])("%j is not a tightening", (change) =>
  expect(loosenedPolicyFields(POLICY, { ...POLICY, ...change })).toEqual(Object.keys(change)),
);
