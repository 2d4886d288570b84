import { fold, isUnspaced } from "../../search/terms";
import type { Entity } from "../knowledge";
import type { Address } from "./addresses";
import { COMPANY_ENDINGS, HONORIFICS } from "./words";

export interface Directory {
  byEmail: Map<string, Entity[]>;
  /** Whole names and aliases. */
  byName: Map<string, Entity[]>;
  byFirstName: Map<string, Entity[]>;
  bySurname: Map<string, Entity[]>;
  /** Organisations, by the part of an address after the @, and by their name without its spaces. */
  byCompany: Map<string, Entity[]>;
  /** The words that a name can start with, so that the rest of a text can be skipped. */
  firstWords: Set<string>;
  /** Names in scripts that have no spaces to find them by. */
  unspaced: string[];
  size: number;
}

const directories = new WeakMap<Entity[], Directory>();

/** Built once for a list, and extended as that grows. */
export function directoryOf(entities: Entity[]): Directory {
  const directory: Directory = directories.get(entities) ?? {
    byEmail: new Map(),
    byName: new Map(),
    byFirstName: new Map(),
    bySurname: new Map(),
    byCompany: new Map(),
    firstWords: new Set(),
    unspaced: [],
    size: 0,
  };
  directories.set(entities, directory);
  for (const entity of entities.slice(directory.size)) enter(directory, entity);
  directory.size = entities.length;
  return directory;
}

function enter(directory: Directory, entity: Entity): void {
  const add = (map: Map<string, Entity[]>, key: string | undefined) => {
    if (!key || map.get(key)?.includes(entity)) return;
    map.set(key, [...(map.get(key) ?? []), entity]);
    directory.firstWords.add(key.split(" ")[0] ?? key);
  };
  for (const email of entity.emails) add(directory.byEmail, email);
  for (const name of [entity.name, ...entity.aliases].map(keyOfName)) {
    add(directory.byName, name);
    if (name.length > 1 && isUnspaced(name)) directory.unspaced.push(name);
  }

  const words = keyOfName(entity.name).split(" ");
  if (entity.kind === "organisation") {
    const short = words.filter((word) => !COMPANY_ENDINGS.has(word));
    add(directory.byName, short.join(" "));
    for (const key of [short.join(""), ...entity.emails.map((email) => email.split("@")[1])])
      add(directory.byCompany, key);
  } else if (words.length > 1) {
    add(directory.byFirstName, /^\p{L}+-/u.test(entity.name) ? words.slice(0, 2).join(" ") : words[0]);
    add(directory.bySurname, words.at(-1));
  }
}

/** Without case, accents, punctuation, a title in front or a remark in brackets. */
export function keyOfName(name: string): string {
  const words = fold(name.replace(/\([^()]*\)/g, "")).match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  return (words.length > 1 && HONORIFICS.has(words[0] ?? "") ? words.slice(1) : words).join(
    words.every(isUnspaced) ? "" : " ",
  );
}

/** Those with the address or, failing that, the whole name. A sender's lone first name says too little. */
export function entitiesAt(entities: Entity[], { name = "", email }: Partial<Address>): Entity[] {
  const { byEmail, byName } = directoryOf(entities);
  const key = keyOfName(name);
  const isTelling = email === undefined || key.includes(" ") || isUnspaced(key);
  const named = (byName.get(key) ?? []).filter(({ kind }) => isTelling || kind === "organisation");
  const found = byEmail.get(email?.toLowerCase() ?? "") ?? named;
  // A household can share an address.
  return found.length > 1 && found.some((entity) => named.includes(entity))
    ? found.filter((entity) => named.includes(entity))
    : found;
}

export function findEntity(
  entities: Entity[],
  who: { name: string; email?: string | undefined },
): Entity | undefined {
  const [only, another] = entitiesAt(entities, who);
  return another ? undefined : only;
}
