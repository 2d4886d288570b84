/** How an intake item was filed, or should have been: its people, case, domain and lane, without any of its text. */
export interface FilingDestination {
  people: string[];
  case: string;
  domain: string | null;
  lane: string | null;
}

export function formatFilingDestination({ people, case: card, domain, lane }: FilingDestination): string {
  const where = { new: "a new case", none: "no case", question: "a question" }[card] ?? `case ${card}`;
  return [people.join(" and ") || "nobody", where, domain, lane].filter(Boolean).join(", ");
}
