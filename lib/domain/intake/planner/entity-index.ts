import { foldCaseAndAccents, usesScriptWithoutSpaces } from "../../search/terms";
import type { Entity } from "../planner-context";
import type { MailAddress } from "./addresses";
import { HONORIFICS } from "./grammar";

/** The legal forms that end a company's name, and that people leave out. */
export const LEGAL_FORM = /^(?:ltd|limited|inc|llc|gmbh|plc|corp|corporation|co)$/;

export interface EntityIndex {
  byEmail: Map<string, Entity[]>;
  /** Entities by full name and by alias. */
  byName: Map<string, Entity[]>;
  byFirstName: Map<string, Entity[]>;
  bySurname: Map<string, Entity[]>;
  /** Organisations by email domain, and by their name with the spaces removed. */
  byCompany: Map<string, Entity[]>;
  /** Every word that a known name starts with, so that other words in a text can be skipped quickly. */
  firstWords: Set<string>;
  /** Names in scripts without spaces, such as Chinese, which must be found by substring search. */
  unspaced: string[];
  size: number;
}

const entityIndexCache = new WeakMap<Entity[], EntityIndex>();

/**
 * Returns the lookup index for a list of entities. The index is cached for each list, and extended as the list grows.
 */
export function getEntityIndex(entities: Entity[]): EntityIndex {
  const directory: EntityIndex = entityIndexCache.get(entities) ?? {
    byEmail: new Map(),
    byName: new Map(),
    byFirstName: new Map(),
    bySurname: new Map(),
    byCompany: new Map(),
    firstWords: new Set(),
    unspaced: [],
    size: 0,
  };
  entityIndexCache.set(entities, directory);
  for (const entity of entities.slice(directory.size)) addToEntityIndex(directory, entity);
  directory.size = entities.length;
  return directory;
}

function addToEntityIndex(directory: EntityIndex, entity: Entity): void {
  const add = (map: Map<string, Entity[]>, key: string | undefined) => {
    if (!key || map.get(key)?.includes(entity)) return;
    map.set(key, [...(map.get(key) ?? []), entity]);
    directory.firstWords.add(key.split(" ")[0] ?? key);
  };
  for (const email of entity.emails) add(directory.byEmail, email);
  for (const name of [entity.name, ...entity.aliases].map(normaliseEntityName)) {
    add(directory.byName, name);
    if (name.length > 1 && usesScriptWithoutSpaces(name)) directory.unspaced.push(name);
  }

  const words = normaliseEntityName(entity.name).split(" ");
  if (entity.kind === "organisation") {
    const short = words.filter((word) => !LEGAL_FORM.test(word));
    add(directory.byName, short.join(" "));
    for (const key of [short.join(""), ...entity.emails.map((email) => email.split("@")[1])])
      add(directory.byCompany, key);
  } else if (words.length > 1) {
    add(directory.byFirstName, /^\p{L}+-/u.test(entity.name) ? words.slice(0, 2).join(" ") : words[0]);
    add(directory.bySurname, words.at(-1));
  }
}

/** Normalises a name by removing case, accents, punctuation, a leading title such as "Dr" and any text in brackets. */
export function normaliseEntityName(name: string): string {
  const words = foldCaseAndAccents(name.replace(/\([^()]*\)/g, "")).match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  return (words.length > 1 && HONORIFICS.has(words[0] ?? "") ? words.slice(1) : words).join(
    words.every(usesScriptWithoutSpaces) ? "" : " ",
  );
}

/** Finds entities by email address or, failing that, by full name. A sender's first name alone is not enough. */
export function findEntitiesByAddress(
  entities: Entity[],
  { name = "", email }: Partial<MailAddress>,
): Entity[] {
  const { byEmail, byName } = getEntityIndex(entities);
  const key = normaliseEntityName(name);
  const isTelling = email === undefined || key.includes(" ") || usesScriptWithoutSpaces(key);
  const named = (byName.get(key) ?? []).filter(({ kind }) => isTelling || kind === "organisation");
  const found = byEmail.get(email?.toLowerCase() ?? "") ?? named;
  // Several people in a household can share an address, so the name is used to choose between them.
  return found.length > 1 && found.some((entity) => named.includes(entity))
    ? found.filter((entity) => named.includes(entity))
    : found;
}

export function findUniqueEntity(
  entities: Entity[],
  who: { name: string; email?: string | undefined },
): Entity | undefined {
  const [only, another] = findEntitiesByAddress(entities, who);
  return another ? undefined : only;
}
