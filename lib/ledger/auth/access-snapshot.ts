import type { RequestCredential } from "@/lib/auth/request-credential";
import type { Instant } from "@/lib/domain/agenda/time";
import { visibilityFromGrants } from "@/lib/domain/grants/authorise";
import { isDeepEqual } from "@/lib/domain/values";
import { LANES } from "@/lib/domain/work/case";
import { TASK_STATUSES } from "@/lib/domain/work/task";
import { countCards } from "../cards/count";
import { type Ledger, createReadContext } from "../ledger";
import { visibilityFilterFor } from "../visibility";
import { authenticate } from "./authenticate";

/**
 * A summary of what a participant can see, used to detect changes in their access. Hidden work is not counted, so the
 * summary reveals nothing about it.
 */
export interface AccessSnapshot {
  /** The participant's grant ids, and the folder sensitivity rules, which also apply to attachments. */
  rules: unknown[];
  /**
   * The numbers of visible cases, tasks and notes. Each grant is counted separately, because a read uses only the
   * grants that include its operation.
   */
  counts: number[];
  /** The times at which the grants expire. Expiry changes access without any write. */
  grantExpiries: Instant[];
}

/** Returns a summary of what the credential can see now, or undefined if the credential is no longer valid. */
export function takeAccessSnapshot(
  ledger: Ledger,
  credential: RequestCredential,
): AccessSnapshot | undefined {
  const now = ledger.clock();
  const found = authenticate(ledger.db, credential, now);
  if (!found.ok) return undefined;
  const { chains } = found.value;
  const counts = chains.flatMap((chain) => {
    const ctx = createReadContext(ledger, { ...found.value, visibility: visibilityFromGrants([chain]) }, now);
    const focus = visibilityFilterFor(ctx.actor);
    const notes = ctx.vault?.status().notes ?? 0;
    return [countCards(ctx, "case", LANES, focus), countCards(ctx, "task", TASK_STATUSES, focus), notes];
  });
  return {
    rules: [chains.map(([{ id }]) => id), createReadContext(ledger, found.value, now).settings.folderRules],
    counts,
    grantExpiries: chains.flat().flatMap(({ expiresAt }) => expiresAt ?? []),
  };
}

/** An open page must reload its data if the grants or folder rules changed, or less is visible. */
export function hasAccessChanged(before: AccessSnapshot | undefined, after: AccessSnapshot | undefined) {
  if (!before || !after) return before !== after;
  return (
    !isDeepEqual(before.rules, after.rules) ||
    after.counts.some((count, at) => count < (before.counts[at] ?? 0))
  );
}
