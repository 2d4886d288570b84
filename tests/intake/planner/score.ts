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

/** What the rules must never do. A plan can fall short of its label in other ways, as long as it asks. */
export const HARMS = [
  "wrongPerson",
  "wrongCase",
  "wrongDay",
  "wrongTodo",
  "wrongRelease",
  "ignored",
] as const;
export type Faults = Partial<Record<(typeof HARMS)[number] | "person" | "case" | "domain" | "todos", string>>;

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

export const asksOwner = ({ question, steps = [] }: IntakePlan) =>
  question !== undefined || steps.some(({ kind }) => kind === "ask");

/** How the plan differs from the label. Empty if it is right. */
export function faultsOf({ item, label }: Example): Faults {
  const plan = planOf(item);
  const people = plan.entities.map(({ name, path }) => (path ? name : `+${name}`));
  const wrong = without(people, [...label.people, ...(label.maybe ?? [])]);
  const missed = without(label.people, people);
  const released = plan.release.map(({ id }) => id);
  const todos = plan.tasks.map(({ title, dueOn = "never" }) => `${title} @${dueOn}`);
  const made = `made [${todos.join("; ")}]`;
  const card = plan.case ? (plan.case.id ?? "new") : "none";
  const wanted = label.todos ?? [];
  const isMade = (words: string) => todos.some((todo) => says(todo, words));
  const undated = (words: string) => words.replace(/ @.*/, "");

  const faults: Faults = {};
  if (wrong.length > 0) faults.wrongPerson = `linked ${wrong.join(", ")}`;
  if (missed.length > 0) faults.person = `missed ${missed.join(", ")}`;
  if (label.case === "question" ? !asksOwner(plan) : card !== label.case)
    faults.case = `${card}, not ${label.case}`;
  if (card !== "none" && card !== label.case) faults.wrongCase = `${card}, not ${label.case}`;
  if (label.domain && plan.domain !== label.domain) faults.domain = `${plan.domain}, not ${label.domain}`;
  if (label.todos && !pairUp(label.todos, todos)) faults.todos = made;
  if (label.todos && todos.some((todo) => !wanted.some((words) => says(todo, undated(words)))))
    faults.wrongTodo = made;
  if (
    wanted.some(
      (words) =>
        !isMade(words) && todos.some((todo) => says(todo, undated(words)) && !todo.endsWith("@never")),
    )
  )
    faults.wrongDay = made;
  if (label.releases && without(released, label.releases).length > 0) faults.wrongRelease = released.join();
  if (
    !asksOwner(plan) &&
    (!wanted.every(isMade) ||
      without(label.releases ?? [], released).length > 0 ||
      (faults.case && card === "none"))
  )
    faults.ignored = made;
  return faults;
}

/** Counts the items that are filed as labelled, that stay in the inbox, and that are filed with a lesser fault. */
export function scoreOf(set: Example[]) {
  const score = { right: 0, inbox: 0, flawed: 0 };
  for (const one of set) {
    const asks = asksOwner(planOf(one.item));
    const isRight = Object.keys(faultsOf(one)).length === 0 && asks === (one.label.case === "question");
    score[isRight ? "right" : asks ? "inbox" : "flawed"]++;
  }
  return score;
}

function says(todo: string, words: string): boolean {
  return foldCaseAndAccents(words)
    .split(" ")
    .every((word) => foldCaseAndAccents(todo).includes(word));
}

function without(names: string[], others: string[]): string[] {
  return names.filter(
    (name) => !others.some((other) => foldCaseAndAccents(other) === foldCaseAndAccents(name)),
  );
}

/** Whether each wanted to-do has one of its own among those made, with none left over. */
function pairUp([wanted, ...rest]: string[], made: string[]): boolean {
  if (wanted === undefined) return made.length === 0;
  return made.some((todo, at) => says(todo, wanted) && pairUp(rest, made.toSpliced(at, 1)));
}
