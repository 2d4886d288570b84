import { expect, test } from "vitest";
import {
  type RuleMatchInput,
  type IntakeRule,
  evaluateIntakeRules,
  type RuleConditions,
} from "@/lib/domain/intake/rule";

const ADA = "People/Ada Quill.md";
const CUES: RuleMatchInput = {
  channel: "mail",
  sender: "ada@quill.example",
  people: [ADA],
  text: "Café proofs, 去桂林旅游",
};

const rule = (when: RuleConditions, domain: string): IntakeRule => ({ id: domain, when, then: { domain } });
const domainBy = (...rules: IntakeRule[]) => evaluateIntakeRules(rules, CUES).domain?.value;

test.each<[RuleConditions, RuleConditions]>([
  [{ sender: "ada@quill.example" }, { person: ADA }],
  [{ person: ADA }, { words: "proofs" }],
  [{ words: "proofs" }, { sender: "@quill.example" }],
  [{ sender: "@quill.example" }, { channel: "mail" }],
  [{ channel: "mail" }, {}],
  [{ channel: "mail", sender: "@quill.example" }, { sender: "ada@quill.example" }],
  [
    { channel: "mail", sender: "ada@quill.example" },
    { person: ADA, words: "proofs" },
  ],
])("%j wins over %j, whichever came first", (narrow, wide) => {
  const rules = [rule(narrow, "narrow"), rule(wide, "wide")];
  expect([domainBy(...rules), domainBy(...rules.toReversed())]).toEqual(["narrow", "narrow"]);
});

test("of two equals, the later wins", () => {
  expect(domainBy(rule({ words: "cafe" }, "earlier"), rule({ words: "proofs" }, "later"))).toBe("later");
});

test("each outcome comes from the most specific rule that sets it", () => {
  const wide: IntakeRule = {
    id: "wide",
    when: { channel: "mail" },
    then: { domain: "life", priority: "P1" },
  };
  expect(evaluateIntakeRules([rule({ person: ADA }, "work"), wide], CUES)).toMatchObject({
    domain: { value: "work" },
    priority: { value: "P1", rule: wide },
  });
});

test.each<[RuleConditions, boolean]>([
  [{ sender: "ADA@Quill.example" }, true],
  [{ sender: "da@quill.example" }, false],
  [{ sender: "@ill.example" }, false],
  [{ words: "CAFE PROOFS" }, true],
  [{ words: "proof" }, false],
  [{ words: "桂林" }, true],
  [{ channel: "voice", person: ADA }, false],
])("%j applies: %s", (when, applies) => {
  expect(domainBy(rule(when, "work")) !== undefined).toBe(applies);
});
