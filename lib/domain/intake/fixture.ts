/** How an intake item was filed, or should have been: its people, case, domain and lane, without any of its text. */
export interface WhereFiled {
  people: string[];
  case: string;
  domain: string | null;
  lane: string | null;
}

export function describeWhereFiled({ people, case: card, domain, lane }: WhereFiled): string {
  const where = { new: "a new case", none: "no case", question: "a question" }[card] ?? `case ${card}`;
  return [people.join(" and ") || "nobody", where, domain, lane].filter(Boolean).join(", ");
}
