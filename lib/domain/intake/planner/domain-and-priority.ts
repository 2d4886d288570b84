import { foldCaseAndAccents } from "../../search/terms";
import { distinct } from "../../values";
import type { Priority } from "../../work/card";
import { CHANNEL_TRAITS } from "../channels";
import type { IntakeItem } from "../item";
import type { PlannerContext, PlannerCase } from "../planner-context";
import { getItemTitleAndBody } from "./item-text";
import type { PeopleInItem } from "./people";

const DOMAIN_SYNONYMS: Record<string, string> = {
  life: "personal|private|home|family",
  work: "business|job",
};

const PRIORITY_CUES: [Priority, RegExp][] = [
  ["P3", /\b(?:not (?:that |very |at all )?urgent|isn't urgent|no (?:rush|hurry)|low priority)\b/i],
  ["P0", /\b(?:emergency|top priority|highest priority)\b/i],
  ["P1", /\b(?:urgent(?:ly)?|asap|as soon as possible|high priority|right away)\b/i],
];

/** Returns the domain for an intake item, and the reason for choosing it. */
export function chooseDomainForItem(
  item: IntakeItem,
  known: PlannerContext,
  people: PeopleInItem,
  card: PlannerCase | undefined,
  ruled: string | undefined,
): [string, string] {
  const { domains } = known;
  const text = foldCaseAndAccents(getItemTitleAndBody(item).slice(0, 5000));
  const only = (found: (string | undefined)[]) =>
    [distinct(found.filter((domain) => domain !== undefined))].find(({ length }) => length === 1)?.[0];
  const named = (name: string | undefined) =>
    domains.find((domain) => foldCaseAndAccents(domain) === foldCaseAndAccents(name ?? ""));

  // A case's domain decides who may see it, so only the owner's own note can move it.
  const mayChoose = !card || CHANNEL_TRAITS[item.channel].isNoteToSelf;
  const signs: [string | undefined, string][] = [
    [named(ruled), "By your rule"],
    [only(domains.filter((domain) => mayChoose && textNamesDomain(text, domain))), "It says so"],
    [card?.domain, "That is its case's domain"],
    [
      only(people.known.map(({ entity }) => named(entity.domain))) ?? named(people.sender?.domain),
      "That is the domain in their note",
    ],
    [named(known.channelDomains[item.channel]), "That is the channel's domain"],
  ];
  const [domain = domains[0] ?? "", reason = "Nothing suggests another domain"] =
    signs.find(([found]) => found !== undefined) ?? [];
  return [domain, reason];
}

function textNamesDomain(text: string, domain: string): boolean {
  const own = foldCaseAndAccents(domain).replace(/[^\p{L}\p{N} ]/gu, ".");
  const name = `(?:${own}${Object.hasOwn(DOMAIN_SYNONYMS, domain) ? `|${DOMAIN_SYNONYMS[domain] ?? ""}` : ""})`;
  const forms = [
    `\\b(?:this(?: one)?(?: is|'s)|it's|that's|it is|file (?:this |it )?under) (?:for |an? )?${name}\\b(?! (?:address|number|phone|email|in progress))`,
    `(?<!not an? )\\b${name}[ -](?:thing|stuff|related|errand|matter|task|one|note)\\b`,
    `#${name}\\b`,
    `^(?:for )?${name}[:,.]`,
  ];
  return new RegExp(forms.join("|")).test(text);
}

export function detectItemPriority(item: IntakeItem): Priority | undefined {
  const text = getItemTitleAndBody(item);
  return PRIORITY_CUES.find(([, cue]) => cue.test(text))?.[0];
}
