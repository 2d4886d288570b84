// The rules for which cards and notes a participant may see. Whatever they may not see is treated as not existing.
import { isInFolder } from "../notes/resolve";
import { isAtLeastOnScale, maxOnScale, minOnScale } from "../values";
import { SENSITIVITIES, type Sensitivity } from "./sensitivity";

/**
 * The cards and notes that a grant applies to. A card is covered if its domain, its case or the card itself is listed.
 * Notes are limited separately, by `folders`.
 */
export interface GrantTargets {
  domains?: string[];
  cases?: string[];
  tasks?: string[];
  /** Paths of vault folders or of single notes. */
  folders?: string[];
}

export interface GrantScope {
  maxSensitivity: Sensitivity;
  targets: GrantTargets;
  /** If set, seeing a listed task also reveals the name of its case. */
  withCaseNames?: true;
}

/**
 * What an actor may see, as one list of scopes for each grant chain. A card or note is visible if every scope in at
 * least one chain covers it.
 */
export type Visibility = GrantScope[][];

/** The fields of a card that decide which grants cover it. A card that has not been created yet has no id. */
export interface CardLocation {
  id?: string;
  caseId?: string | null;
  domain: string;
  sensitivity: Sensitivity;
}

export const FULL_VISIBILITY: Visibility = [[{ maxSensitivity: "highly_restricted", targets: {} }]];

/**
 * The visibility that decides which cards Docket may mention in the vault's files. A reader who may see less is shown
 * the note with those mentions removed.
 */
export const NOTE_MENTION_VISIBILITY = {
  visibility: [[{ maxSensitivity: "private", targets: {} }]] satisfies Visibility,
};

export function maySeeCard({ visibility }: { visibility: Visibility }, card: CardLocation): boolean {
  return visibility.some((chain) => chain.every((scope) => scopeCoversCard(scope, card)));
}

export function scopeCoversCard(scope: GrantScope, card: CardLocation): boolean {
  const { targets } = scope;
  const { id = "", caseId } = card;
  if (targets.tasks?.includes(id) || targets.cases?.includes(caseId ?? id))
    return isAtLeastOnScale(SENSITIVITIES, scope.maxSensitivity, card.sensitivity);
  const within = !hasCardTargets(targets) || (targets.domains?.includes(card.domain) ?? false);
  return within && isAtLeastOnScale(SENSITIVITIES, maxUntargetedSensitivity(scope), card.sensitivity);
}

export function hasCardTargets({ domains, cases, tasks }: GrantTargets): boolean {
  return (domains ?? cases ?? tasks) !== undefined;
}

/** Such a grant is for one piece of work, and must not open all the owner's mail along with it. */
export function isForNamedCards(targets: GrantTargets): boolean {
  return hasCardTargets(targets) && targets.domains === undefined;
}

/**
 * Returns the highest sensitivity that a scope allows on cards and notes that it does not list explicitly. Restricted
 * ones must be listed, except in the owner's own grant.
 */
export function maxUntargetedSensitivity({ maxSensitivity }: GrantScope): Sensitivity {
  return maxSensitivity === "restricted" ? "private" : maxSensitivity;
}

/** Returns the highest sensitivity that is visible on all cards, in any domain or case, or null if there is none. */
export function maxSensitivityOnAllCards(visibility: Visibility): Sensitivity | null {
  return highestVisibleSensitivity(visibility, (scope) =>
    hasCardTargets(scope.targets) ? null : maxUntargetedSensitivity(scope),
  );
}

/** Returns the highest sensitivity that is visible for a note at this path, or null if the path is not visible. */
export function maxSensitivityAtPath(visibility: Visibility, path: string): Sensitivity | null {
  return highestVisibleSensitivity(visibility, (scope) => {
    const { folders } = scope.targets;
    if (!folders) return isForNamedCards(scope.targets) ? "normal" : maxUntargetedSensitivity(scope);
    return folders.some((folder) => isPathAtOrUnder(path, folder)) ? scope.maxSensitivity : null;
  });
}

/** The owner's minimum sensitivity for the files in each vault folder, keyed by the folder's path. */
export type FolderSensitivityRules = Record<string, Sensitivity>;

export function effectiveNoteSensitivity(
  rules: FolderSensitivityRules,
  path: string,
  own: Sensitivity = "normal",
): Sensitivity {
  const ruled = Object.entries(rules).flatMap(([folder, level]) =>
    isPathAtOrUnder(path, folder) ? level : [],
  );
  return maxOnScale(SENSITIVITIES, own, ...ruled);
}

export function maySeeNoteAtPath(
  { visibility }: { visibility: Visibility },
  path: string,
  sensitivity: Sensitivity,
): boolean {
  return isAtLeastOnScale(SENSITIVITIES_WITH_NONE, maxSensitivityAtPath(visibility, path), sensitivity);
}

export function isPathAtOrUnder(path: string, folder: string): boolean {
  return isInFolder(`${path}/`, folder);
}

const SENSITIVITIES_WITH_NONE = [null, ...SENSITIVITIES];

function highestVisibleSensitivity(
  visibility: Visibility,
  limitOf: (scope: GrantScope) => Sensitivity | null,
): Sensitivity | null {
  const limits = visibility.map((chain) =>
    minOnScale(SENSITIVITIES_WITH_NONE, "highly_restricted", ...chain.map(limitOf)),
  );
  return maxOnScale(SENSITIVITIES_WITH_NONE, null, ...limits);
}
