import { propertyToStrings, getNoteType } from "../notes/properties";
import { noteNameFromPath } from "../work/note-ref";
import type { Entity } from "./planner-context";

const ENTITY_KIND_PATTERNS: [Entity["kind"], RegExp][] = [
  ["person", /^(person|people|contacts?)$/],
  ["organisation", /^(organi[sz]ations?|compan(y|ies)|clients?|customers?|suppliers?|vendors?)$/],
];

/**
 * Returns whether a note's properties describe a person or an organisation, whatever its folder. Undefined if neither.
 */
export function detectEntityKind(properties: Record<string, unknown>): Entity["kind"] | undefined {
  if (getNoteType(properties) === "source") return undefined;
  const labels = propertyTexts(properties, "type", "category", "categories").map((label) =>
    label.replace(/^\[\[|\]\]$/g, "").toLowerCase(),
  );
  const named = ENTITY_KIND_PATTERNS.find(([, pattern]) => labels.some((label) => pattern.test(label)))?.[0];
  return named ?? (emailsFromProperties(properties).length > 0 ? "person" : undefined);
}

export function entityFromNote(path: string, properties: Record<string, unknown>): Entity {
  const isThing = getNoteType(properties) === "project";
  return {
    path,
    name: noteNameFromPath(path),
    kind: detectEntityKind(properties) ?? (isThing ? "organisation" : "person"),
    aliases: propertyTexts(properties, "aliases", "alias"),
    emails: emailsFromProperties(properties),
    domain: propertyTexts(properties, "domain")[0],
  };
}

function emailsFromProperties(properties: Record<string, unknown>): string[] {
  return propertyTexts(properties, "email", "emails", "e-mail").flatMap(
    (text) => text.toLowerCase().match(/[^\s<>(),;:[\]"]{1,64}@[^\s<>(),;[\]"]+/g) ?? [],
  );
}

function propertyTexts(properties: Record<string, unknown>, ...names: string[]): string[] {
  return Object.entries(properties).flatMap(([name, value]) =>
    names.includes(name.toLowerCase()) ? propertyToStrings(value) : [],
  );
}
