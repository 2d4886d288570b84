/** What came of an item, or should have, without its wording. */
export interface Structure {
  people: string[];
  case: string;
  domain: string | null;
  lane: string | null;
}

export function sayStructure({ people, case: card, domain, lane }: Structure): string {
  const where = { new: "a new case", none: "no case", question: "a question" }[card] ?? `case ${card}`;
  return [people.join(" and ") || "nobody", where, domain, lane].filter(Boolean).join(", ");
}
