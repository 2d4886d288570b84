import { textsOf, typeOf } from "../notes/properties";
import { noteName } from "../work/note-ref";
import type { Entity } from "./knowledge";

const KINDS: [Entity["kind"], RegExp][] = [
  ["person", /^(person|people|contacts?)$/],
  ["organisation", /^(organi[sz]ations?|compan(y|ies)|clients?|customers?|suppliers?|vendors?)$/],
];

/** Whether its properties say that a note is about somebody, wherever it is kept. */
export function kindOfEntity(properties: Record<string, unknown>): Entity["kind"] | undefined {
  if (typeOf(properties) === "source") return undefined;
  const labels = propertyTexts(properties, "type", "category", "categories").map((label) =>
    label.replace(/^\[\[|\]\]$/g, "").toLowerCase(),
  );
  const named = KINDS.find(([, pattern]) => labels.some((label) => pattern.test(label)))?.[0];
  return named ?? (emailsIn(properties).length > 0 ? "person" : undefined);
}

export function entityOf(path: string, properties: Record<string, unknown>): Entity {
  const isThing = typeOf(properties) === "project";
  return {
    path,
    name: noteName(path),
    kind: kindOfEntity(properties) ?? (isThing ? "organisation" : "person"),
    aliases: propertyTexts(properties, "aliases", "alias"),
    emails: emailsIn(properties),
    domain: propertyTexts(properties, "domain")[0],
  };
}

function emailsIn(properties: Record<string, unknown>): string[] {
  return propertyTexts(properties, "email", "emails", "e-mail").flatMap(
    (text) => text.toLowerCase().match(/[^\s<>(),;:[\]"]{1,64}@[^\s<>(),;[\]"]+/g) ?? [],
  );
}

function propertyTexts(properties: Record<string, unknown>, ...names: string[]): string[] {
  return Object.entries(properties).flatMap(([name, value]) =>
    names.includes(name.toLowerCase()) ? textsOf(value) : [],
  );
}
