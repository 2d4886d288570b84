import { parseSearchTerms } from "../search/terms";
import { noteNameFromPath } from "../work/note-ref";
import type { CorrectableField } from "./message";
import { isPublicMailProvider } from "./planner/addresses";
import type { RuleMatchInput, IntakeRule } from "./rule";

/** The features of a corrected intake item that can be compared with another's to propose a rule. */
export interface CorrectedItemTraits extends Omit<RuleMatchInput, "text"> {
  topics: string[];
  /** Every word in the item, without case or accents. */
  words: string[];
}

/**
 * Proposes an intake rule from two identical corrections, based on the most specific feature that their items share.
 * Returns undefined if they share none.
 */
export function proposeRuleFromCorrections(
  field: CorrectableField,
  became: string,
  a: CorrectedItemTraits,
  b: CorrectedItemTraits,
): Omit<IntakeRule, "id"> | undefined {
  const then = { [field === "case" ? "caseId" : field]: became };
  const shared = (trait: (traits: CorrectedItemTraits) => (string | undefined)[]) =>
    trait(a).find((value) => value && trait(b).includes(value));
  const sender = shared((traits) => [traits.sender]);

  if (field === "person") {
    const name = parseSearchTerms(noteNameFromPath(became));
    const words = shared((traits) => name.filter((word) => traits.words.includes(word)));
    return (words ?? sender) ? { when: words ? { words } : { sender }, then } : undefined;
  }
  const person = shared((traits) => traits.people);
  const company = shared((traits) =>
    [traits.sender?.replace(/^[^@]*/, "")].filter((at) => !isPublicMailProvider(at?.slice(1) ?? "")),
  );
  const words = shared((traits) => traits.topics);
  const when = [
    sender && { sender },
    person && { person },
    company && { sender: company },
    words && { words },
    field === "domain" && a.channel === b.channel && { channel: a.channel },
  ].find(Boolean);
  return when ? { when, then } : undefined;
}
