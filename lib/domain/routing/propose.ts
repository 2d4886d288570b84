import { termsOf } from "../search/terms";
import { noteName } from "../work/note-ref";
import type { CorrectedField } from "./message";
import { isPublicMail } from "./planner/addresses";
import type { Cues, Rule } from "./rule";

/** What a corrected item had that another could share. */
export interface Traits extends Omit<Cues, "text"> {
  topics: string[];
  /** Every word of it, folded. */
  words: string[];
}

/** The rule that two like corrections suggest: by the most telling thing that their items share. */
export function ruleFrom(
  field: CorrectedField,
  became: string,
  a: Traits,
  b: Traits,
): Omit<Rule, "id"> | undefined {
  const then = { [field === "case" ? "caseId" : field]: became };
  const shared = (trait: (traits: Traits) => (string | undefined)[]) =>
    trait(a).find((value) => value && trait(b).includes(value));
  const sender = shared((traits) => [traits.sender]);

  if (field === "person") {
    const name = termsOf(noteName(became));
    const words = shared((traits) => name.filter((word) => traits.words.includes(word)));
    return (words ?? sender) ? { when: words ? { words } : { sender }, then } : undefined;
  }
  const person = shared((traits) => traits.people);
  const company = shared((traits) =>
    [traits.sender?.replace(/^[^@]*/, "")].filter((at) => !isPublicMail(at?.slice(1) ?? "")),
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
