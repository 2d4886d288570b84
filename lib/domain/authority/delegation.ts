import { accept, type Decision, refuse, sentences } from "../decision";
import { atLeast, includesAll, keysOf, least, pick } from "../values";
import type { Role } from "./actor";
import { type Chain, type Grant, type Limits, limitsOf, reachesRisk } from "./grant";
import { SENSITIVITIES } from "./sensitivity";
import { isAtOrIn, limitsCards, type Placed, reachesCard } from "./sight";

/** What a grant allows, apart from who holds it and who gave it. */
export type Terms = Limits & Pick<Grant, "actions" | "standing">;

export type AskedTerms = Partial<Terms> & Pick<Terms, "actions">;

/** The owner gives a grant directly. What is left out is as in the holder's role. */
export function directTerms(asked: AskedTerms, role: Role): Terms {
  const terms = { ...limitsOf(role), standing: null, ...asked };
  // Highly restricted things are the owner's alone.
  return { ...terms, maxSensitivity: least(SENSITIVITIES, terms.maxSensitivity, "restricted") };
}

/** `cards` are the cases and tasks that the new grant names. */
export function decideDelegation(asked: AskedTerms, chain: Chain, cards: Placed[]): Decision<Terms> {
  const [parent] = chain;
  const { targets = {} } = asked;
  const { folders, ...onCards } = parent.targets;
  const terms = {
    ...pick(parent, ["fields", "maxRisk", "maxSensitivity", "expiresAt"]),
    depth: Math.max(0, parent.depth - 1),
    standing: null,
    ...asked,
    targets: { ...(!limitsCards(targets) && onCards), ...(folders && { folders }), ...targets },
  };
  const wider = keysOf(STAYS_WITHIN).filter((field) =>
    chain.some((above) => !STAYS_WITHIN[field](terms, above, cards)),
  );
  if (wider.length === 0) return accept(terms);

  const errors = wider.map((path) => ({
    path,
    message:
      path === "depth" && parent.depth === 0
        ? "That grant cannot be handed on."
        : `"${path}" goes beyond the grant that it comes from.`,
  }));
  return refuse("grant_widens", sentences(errors), "Narrow those, or leave them out to inherit them.", {
    errors,
  });
}

const STAYS_WITHIN: Record<keyof Terms, (terms: Terms, above: Grant, cards: Placed[]) => boolean> = {
  actions: ({ actions }, above) => includesAll(above.actions, actions),
  targets: (terms, above, cards) => cardsWithin(terms, above, cards) && foldersWithin(terms, above),
  fields: ({ fields }, above) =>
    above.fields === null || (fields !== null && includesAll(above.fields, fields)),
  maxRisk: ({ maxRisk }, above) => reachesRisk(above, maxRisk),
  maxSensitivity: ({ maxSensitivity }, above) => atLeast(SENSITIVITIES, above.maxSensitivity, maxSensitivity),
  expiresAt: ({ expiresAt }, above) =>
    above.expiresAt === null || (expiresAt !== null && expiresAt <= above.expiresAt),
  depth: ({ depth }, above) => depth < above.depth,
  standing: ({ standing }) => standing === null,
};

function cardsWithin({ targets }: Terms, above: Grant, cards: Placed[]): boolean {
  return (
    cards.every((card) => reachesCard(above, card)) &&
    (!limitsCards(above.targets) ||
      (limitsCards(targets) && includesAll(above.targets.domains ?? [], targets.domains ?? [])))
  );
}

function foldersWithin({ targets: { folders } }: Terms, { targets: { folders: allowed } }: Grant): boolean {
  return !allowed || (folders?.every((folder) => allowed.some((top) => isAtOrIn(folder, top))) ?? false);
}
