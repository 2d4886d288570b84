import type { IntakeItem } from "@/lib/domain/intake/item";
import type { IntakePlan } from "@/lib/domain/intake/plan";
import { planIntakeItem } from "@/lib/domain/intake/planner/plan-item";
import { foldCaseAndAccents } from "@/lib/domain/search/terms";
import { knowledgeFor, NOW, OWNER } from "./world";

/** What a sensible person would want done with an item. What is left out is not judged. */
export interface Label {
  /** Everybody who must be linked, by the name of their note. A newcomer is `+Their Name`. */
  people: string[];
  /** Those whom it is as right to link as to leave out. Anybody else is a wrong person. */
  maybe?: string[];
  case: `C-${number}` | "new" | "none" | "question";
  /** Left out only where nothing in the item, or known of its people, could tell. */
  domain?: "work" | "life";
  /** Every to-do, as key words of its title, then `@` and its due date, or `@never` if it must have none. */
  todos?: string[];
  /** The to-dos that come back from waiting. */
  releases?: string[];
}

export interface Example {
  name: string;
  item: IntakeItem;
  label: Label;
}

export const ASPECTS = ["wrongPerson", "person", "case", "domain", "todos", "releases"] as const;
export type Faults = Partial<Record<(typeof ASPECTS)[number], string>>;

const itemOf = (channel: IntakeItem["channel"], text: string, more?: Partial<IntakeItem>): IntakeItem => ({
  channel,
  externalId: "example",
  occurredAt: NOW,
  text,
  ...more,
});

export const voice = (text: string, more?: Partial<IntakeItem>) => itemOf("voice", text, more);
export const capture = (text: string, more?: Partial<IntakeItem>) => itemOf("capture", text, more);
export const meeting = (title: string, text: string, more?: Partial<IntakeItem>) =>
  itemOf("meeting", text, { title, ...more });
export const mail = (from: string, title: string, text: string, more?: Partial<IntakeItem>) =>
  itemOf("mail", text, { from, to: [OWNER], title, ...more });
export const example = (name: string, item: IntakeItem, label: Label): Example => ({ name, item, label });

export const planOf = (item: IntakeItem): IntakePlan => planIntakeItem(item, knowledgeFor(item));

/** How the plan differs from the label. Empty if it is right. */
export function faultsOf({ item, label }: Example): Faults {
  const plan = planOf(item);
  const people = plan.entities.map(({ name, path }) => (path ? name : `+${name}`));
  const wrong = without(people, [...label.people, ...(label.maybe ?? [])]);
  const missed = without(label.people, people);
  const released = plan.release.map(({ id }) => id);
  const todos = plan.tasks.map(({ title, dueOn = "never" }) => `${title} @${dueOn}`);

  const faults: Faults = {};
  if (wrong.length > 0) faults.wrongPerson = `linked ${wrong.join(", ")}`;
  if (missed.length > 0) faults.person = `missed ${missed.join(", ")}`;
  if (caseOf(plan) !== label.case) faults.case = `${caseOf(plan)}, not ${label.case}`;
  if (label.domain && plan.domain !== label.domain) faults.domain = `${plan.domain}, not ${label.domain}`;
  if (label.todos && !pairUp(label.todos, todos)) faults.todos = `made [${todos.join("; ")}]`;
  if (label.releases && released.join() !== label.releases.join())
    faults.releases = `released [${released.join(", ")}]`;
  return faults;
}

/** `placed` is the share of a set that is right on person, case and domain together. */
export function scoreOf(set: Example[]) {
  const results = set.map((one) => ({ name: one.name, faults: faultsOf(one) }));
  const failing = (...aspects: (keyof Faults)[]) =>
    results.filter(({ faults }) => aspects.some((aspect) => faults[aspect]));
  return {
    size: set.length,
    placed: 1 - failing("wrongPerson", "person", "case", "domain").length / set.length,
    faultCounts: Object.fromEntries(ASPECTS.map((aspect) => [aspect, failing(aspect).length])),
    failures: failing(...ASPECTS),
  };
}

function caseOf({ question, case: card }: IntakePlan): string {
  return question ? "question" : card ? (card.id ?? "new") : "none";
}

function without(names: string[], others: string[]): string[] {
  return names.filter(
    (name) => !others.some((other) => foldCaseAndAccents(other) === foldCaseAndAccents(name)),
  );
}

/** Whether each wanted to-do has one of its own among those made, with none left over. */
function pairUp([wanted, ...rest]: string[], made: string[]): boolean {
  if (wanted === undefined) return made.length === 0;
  const words = foldCaseAndAccents(wanted).split(" ");
  return made.some(
    (todo, at) =>
      words.every((word) => foldCaseAndAccents(todo).includes(word)) && pairUp(rest, made.toSpliced(at, 1)),
  );
}
