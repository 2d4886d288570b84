// What a participant may not see does not exist for it. These rules decide that for every card and note.
import { isInFolder } from "../notes/resolve";
import { atLeast, greatest, least } from "../values";
import { SENSITIVITIES, type Sensitivity } from "./sensitivity";

/** A card is a target if any of the first three lists has it. Cards and notes are limited apart. */
export interface Targets {
  domains?: string[];
  cases?: string[];
  tasks?: string[];
  /** Folders, or single notes. */
  folders?: string[];
}

export interface Reach {
  maxSensitivity: Sensitivity;
  targets: Targets;
}

/** Something is seen if it is within every reach of any one chain. */
export type Sight = Reach[][];

/** Where a card stands. One that is not made yet has no id. */
export interface Placed {
  id?: string;
  caseId?: string | null;
  domain: string;
  sensitivity: Sensitivity;
}

export const SEES_ALL: Sight = [[{ maxSensitivity: "highly_restricted", targets: {} }]];

/** Any agent can read a note, so a note names only the cards that any agent may know of. */
export const IN_NOTES = { sight: [[{ maxSensitivity: "private", targets: {} }]] satisfies Sight };

export function maySee({ sight }: { sight: Sight }, card: Placed): boolean {
  return sight.some((chain) => chain.every((reach) => reachesCard(reach, card)));
}

export function reachesCard(reach: Reach, card: Placed): boolean {
  const { targets } = reach;
  if (namesCard(targets, card)) return atLeast(SENSITIVITIES, reach.maxSensitivity, card.sensitivity);
  const within = !limitsCards(targets) || (targets.domains?.includes(card.domain) ?? false);
  return within && atLeast(SENSITIVITIES, unnamedLimit(reach), card.sensitivity);
}

export function namesCard({ cases = [], tasks = [] }: Targets, { id = "", caseId }: Placed): boolean {
  return tasks.includes(id) || cases.includes(caseId ?? id);
}

export function limitsCards({ domains, cases, tasks }: Targets): boolean {
  return (domains ?? cases ?? tasks) !== undefined;
}

/** Restricted things are reached by name alone. Only the owner's own grant goes further. */
export function unnamedLimit({ maxSensitivity }: Reach): Sensitivity {
  return maxSensitivity === "restricted" ? "private" : maxSensitivity;
}

/** How far the sight goes on every card, wherever it stands. */
export function seenEverywhere(sight: Sight): Sensitivity | null {
  return highest(sight, (reach) => (limitsCards(reach.targets) ? null : unnamedLimit(reach)));
}

/** How sensitive a note at this path may be, and still be seen. */
export function seenAt(sight: Sight, path: string): Sensitivity | null {
  return highest(sight, (reach) => {
    const { folders } = reach.targets;
    if (!folders) return unnamedLimit(reach);
    return folders.some((folder) => isAtOrIn(path, folder)) ? reach.maxSensitivity : null;
  });
}

/** The owner's rules: the least sensitivity of whatever is in each folder. */
export type FolderRules = Record<string, Sensitivity>;

export function sensitivityAt(rules: FolderRules, path: string, own: Sensitivity = "normal"): Sensitivity {
  const ruled = Object.entries(rules).flatMap(([folder, level]) => (isAtOrIn(path, folder) ? level : []));
  return greatest(SENSITIVITIES, own, ...ruled);
}

export function maySeeAt({ sight }: { sight: Sight }, path: string, sensitivity: Sensitivity): boolean {
  return atLeast(LEVELS, seenAt(sight, path), sensitivity);
}

export function isAtOrIn(path: string, folder: string): boolean {
  return isInFolder(`${path}/`, folder);
}

const LEVELS = [null, ...SENSITIVITIES];

function highest(sight: Sight, limitOf: (reach: Reach) => Sensitivity | null): Sensitivity | null {
  return greatest(
    LEVELS,
    null,
    ...sight.map((chain) => least(LEVELS, "highly_restricted", ...chain.map(limitOf))),
  );
}
