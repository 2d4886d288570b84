import { accept, type Decision, refuseFields } from "../decision";
import { isAtLeastOnScale, includesAll, keysOf, minOnScale, pick } from "../values";
import { type DelegationChain, type Grant, type GrantLimits, isWithinRiskLimit } from "./grant";
import { SENSITIVITIES } from "./sensitivity";
import { isPathAtOrUnder, hasCardTargets, type CardLocation, scopeCoversCard } from "./visibility";

/** What a grant allows, without who holds it or who issued it. */
export type GrantTerms = GrantLimits & Pick<Grant, "actions" | "standing">;

export type RequestedGrantTerms = Partial<GrantTerms> & Pick<GrantTerms, "actions">;

/** The terms of a grant that the owner issues directly. Limits that are left out are those of the holder's role. */
export function directGrantTerms(asked: RequestedGrantTerms, ofRole: GrantLimits): GrantTerms {
  // A standing permission gives no visibility, so it can safely cover the private task that its holder is working on.
  const maxSensitivity = asked.standing ? "private" : ofRole.maxSensitivity;
  const terms = { ...ofRole, maxSensitivity, standing: null, ...asked };
  // Only the owner may see highly restricted cards and notes, so no grant goes above "restricted".
  return { ...terms, maxSensitivity: minOnScale(SENSITIVITIES, terms.maxSensitivity, "restricted") };
}

/**
 * Builds the terms of a delegated grant, and refuses them if they exceed any grant in the parent chain. `cards` are
 * the cases and tasks that the new grant targets.
 */
export function decideDelegation(
  asked: RequestedGrantTerms,
  chain: DelegationChain,
  cards: CardLocation[],
): Decision<GrantTerms> {
  const [parent] = chain;
  const { targets = {} } = asked;
  const { folders, ...onCards } = parent.targets;
  const terms = {
    ...pick(parent, ["fields", "maxRisk", "maxSensitivity", "expiresAt"]),
    depth: Math.max(0, parent.depth - 1),
    standing: null,
    ...asked,
    targets: { ...(!hasCardTargets(targets) && onCards), ...(folders && { folders }), ...targets },
  };
  const wider = keysOf(WITHIN_PARENT_CHECKS).filter((field) =>
    chain.some((above) => !WITHIN_PARENT_CHECKS[field](terms, above, cards)),
  );
  if (wider.length === 0) return accept(terms);

  const errors = wider.map((path) => ({
    path,
    message:
      path === "depth" && parent.depth === 0
        ? "That grant cannot be handed on."
        : `"${path}" goes beyond the grant that it comes from.`,
  }));
  return refuseFields("grant_widens", errors, "Narrow those, or leave them out to inherit them.");
}

const WITHIN_PARENT_CHECKS: Record<
  keyof GrantTerms,
  (terms: GrantTerms, above: Grant, cards: CardLocation[]) => boolean
> = {
  actions: ({ actions }, above) => includesAll(above.actions, actions),
  targets: (terms, above, cards) =>
    areCardsWithinParent(terms, above, cards) && areFoldersWithinParent(terms, above),
  fields: ({ fields }, above) =>
    above.fields === null || (fields !== null && includesAll(above.fields, fields)),
  maxRisk: ({ maxRisk }, above) => isWithinRiskLimit(above, maxRisk),
  maxSensitivity: ({ maxSensitivity }, above) =>
    isAtLeastOnScale(SENSITIVITIES, above.maxSensitivity, maxSensitivity),
  expiresAt: ({ expiresAt }, above) =>
    above.expiresAt === null || (expiresAt !== null && expiresAt <= above.expiresAt),
  depth: ({ depth }, above) => depth < above.depth,
  standing: ({ standing }) => standing === null,
};

function areCardsWithinParent({ targets }: GrantTerms, above: Grant, cards: CardLocation[]): boolean {
  return (
    cards.every((card) => scopeCoversCard(above, card)) &&
    (!hasCardTargets(above.targets) ||
      (hasCardTargets(targets) && includesAll(above.targets.domains ?? [], targets.domains ?? [])))
  );
}

function areFoldersWithinParent({ targets }: GrantTerms, above: Grant): boolean {
  const allowed = above.targets.folders;
  if (!allowed) return true;
  return targets.folders?.every((folder) => allowed.some((top) => isPathAtOrUnder(folder, top))) ?? false;
}
