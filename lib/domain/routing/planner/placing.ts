import { fold } from "../../search/terms";
import { distinct } from "../../values";
import type { Priority } from "../../work/card";
import type { Item } from "../item";
import type { Knowledge, KnownCase } from "../knowledge";
import { ownWords } from "./own-words";
import type { People } from "./people";
import { DOMAIN_WORDS } from "./words";

const OTHER_NAMES: Record<string, string> = { life: "personal|private|home|family", work: "business|job" };

const PRIORITY_CUES: [Priority, RegExp][] = [
  ["P3", /\b(?:not (?:that |very |at all )?urgent|isn't urgent|no (?:rush|hurry)|low priority)\b/i],
  ["P0", /\b(?:emergency|top priority|highest priority)\b/i],
  ["P1", /\b(?:urgent(?:ly)?|asap|as soon as possible|high priority|right away)\b/i],
];

/** The domain, and why. */
export function chooseDomainFor(
  item: Item,
  known: Knowledge,
  people: People,
  card: KnownCase | undefined,
  ruled: string | undefined,
): [string, string] {
  const { domains } = known;
  const text = fold(ownWords(item).slice(0, 5000));
  const only = (found: (string | undefined)[]) =>
    [distinct(found.filter((domain) => domain !== undefined))].find(({ length }) => length === 1)?.[0];
  const named = (name: string | undefined) => domains.find((domain) => fold(domain) === fold(name ?? ""));

  const signs: [string | undefined, string][] = [
    [named(ruled), "By your rule"],
    [only(domains.filter((domain) => saysSo(text, domain))), "It says so"],
    [card?.domain, "That is its case's domain"],
    [
      only(people.known.map(({ entity }) => named(entity.domain))) ?? named(people.sender?.domain),
      "That is the domain in their note",
    ],
    [suggestedBy(text, domains), "Its words suggest that domain"],
    [named(known.channelDomains[item.channel]), "That is the channel's domain"],
  ];
  const [domain = domains[0] ?? "", reason = "Nothing suggests another domain"] =
    signs.find(([found]) => found !== undefined) ?? [];
  return [domain, reason];
}

/** The domain with the most words in the text, if one has more than the others. */
function suggestedBy(text: string, domains: string[]): string | undefined {
  const words = distinct(text.match(/\p{L}+/gu) ?? []);
  const [best, second] = Object.entries(DOMAIN_WORDS)
    .filter(([domain]) => domains.includes(domain))
    .map(([domain, own]) => ({ domain, count: words.filter((word) => own.has(word)).length }))
    .sort((a, b) => b.count - a.count);
  return best && best.count > (second?.count ?? 0) ? best.domain : undefined;
}

function saysSo(text: string, domain: string): boolean {
  const own = fold(domain).replace(/[^\p{L}\p{N} ]/gu, ".");
  const name = `(?:${own}${Object.hasOwn(OTHER_NAMES, domain) ? `|${OTHER_NAMES[domain] ?? ""}` : ""})`;
  const forms = [
    `\\b(?:this(?: one)?(?: is|'s)|it's|that's|it is|file (?:this |it )?under) (?:for |an? )?${name}\\b(?! (?:address|number|phone|email|in progress))`,
    `(?<!not an? )\\b${name}[ -](?:thing|stuff|related|errand|matter|task|one|note)\\b`,
    `#${name}\\b`,
    `^(?:for )?${name}[:,.]`,
  ];
  return new RegExp(forms.join("|")).test(text);
}

export function priorityIn(item: Item): Priority | undefined {
  const text = ownWords(item);
  return PRIORITY_CUES.find(([, cue]) => cue.test(text))?.[0];
}
