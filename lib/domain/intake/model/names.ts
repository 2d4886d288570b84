import { foldCaseAndAccents } from "../../search/terms";
import { CHANNEL_TRAITS } from "../channels";
import type { IntakeItem } from "../item";
import type { Entity } from "../planner-context";
import { parseMailAddresses } from "../planner/addresses";
import { findEntitiesByAddress, getEntityIndex } from "../planner/entity-index";
import { extractTopicWords } from "../planner/topics";
import { formatItem } from "./prompt";

// The rules must be sure of a name before they link it. This casts wider, because the model does the choosing, and
// because a restricted person who is missed here would be sent.

/** A name in a text, with everybody whom it could mean. */
export interface PossibleName {
  /** `header` is a sender, recipient or speaker, `whole` a full name, alias or address, and `part` one word of a name. */
  how: "header" | "whole" | "part";
  candidates: Entity[];
}

const MAX_NAME_WORDS = 5;

export function findNamesInItem(item: IntakeItem, entities: Entity[], ownerName: string): PossibleName[] {
  const addresses = [item.from ?? "", ...(item.to ?? [])].flatMap(parseMailAddresses);
  const speakers = CHANNEL_TRAITS[item.channel].isConversation ? (item.speakers ?? []) : [];
  const inHeaders = [...addresses, ...speakers.map((name) => ({ name }))]
    .map((address): PossibleName => ({ how: "header", candidates: findEntitiesByAddress(entities, address) }))
    .filter(({ candidates }) => candidates.length > 0);
  // A greeting or a signature means the correspondent, and not their namesakes.
  const settled = [ownerName, ...inHeaders.flatMap(({ candidates }) => candidates.map(({ name }) => name))];
  return [...inHeaders, ...findNamesInText(formatItem(item), entities, settled)];
}

/** Finds the known names in a text. A single word of one of the `settled` names is passed over. */
export function findNamesInText(text: string, entities: Entity[], settled: string[] = []): PossibleName[] {
  const { byEmail, byName, byFirstName, bySurname, firstWords, unspaced } = getEntityIndex(entities);
  const found = new Map<string, PossibleName>();
  const add = (how: PossibleName["how"], key: string, candidates: Entity[] = []) => {
    if (candidates.length > 0) found.set(`${how} ${key}`, { how, candidates });
  };
  const folded = foldCaseAndAccents(text);
  for (const [email] of folded.matchAll(/[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+/g))
    add("whole", email, byEmail.get(email));
  for (const name of unspaced) if (folded.includes(name)) add("whole", name, byName.get(name));

  const words = splitWords(text);
  const keys = words.map(foldCaseAndAccents);
  const passedOver = new Set(settled.flatMap(splitWords).map(foldCaseAndAccents));
  let next = 0;
  for (const [at, key] of keys.entries()) {
    if (at < next || !firstWords.has(key)) continue;
    const runs = Array.from({ length: MAX_NAME_WORDS }, (_, less) =>
      keys.slice(at, at + MAX_NAME_WORDS - less),
    );
    const whole = runs.find((run) => byName.has(run.join(" ")));
    if (whole) add("whole", whole.join(" "), byName.get(whole.join(" ")));
    if (whole && whole.length > 1) next = at + whole.length;
    else if (!passedOver.has(key)) {
      const isCapitalised = /^\p{Lu}/u.test(words[at] ?? "");
      // Dictation can leave a first name in lower case, but then an everyday word is taken as that word.
      if (isCapitalised || extractTopicWords(key).length > 0)
        for (const first of [key, keys.slice(at, at + 2).join(" ")])
          add("part", first, byFirstName.get(first));
      if (isCapitalised) add("part", `surname ${key}`, bySurname.get(key));
    }
  }
  return [...found.values()];
}

function splitWords(text: string): string[] {
  return text.match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
}
