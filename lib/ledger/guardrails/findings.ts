import { and, eq, inArray, lt } from "drizzle-orm";
import { type Db, deleteRows, selectAll, updateRows } from "@/db/queries";
import { findings } from "@/db/schema";
import { sha256Hex } from "@/lib/auth/secrets";
import { addSeconds, DAY_SECONDS } from "@/lib/domain/agenda/time";
import type { Actor } from "@/lib/domain/auth/actor";
import type { CardLocation } from "@/lib/domain/grants/visibility";
import {
  type DetectedFinding,
  type FindingRule,
  type FindingState,
  findingDedupeKey,
  findingNeedsOwner,
  type SecurityAlertRule,
  OPEN_FINDING_STATES,
  DOCKET_SOURCE,
  findingStateIfDetected,
  findingStateIfUndetected,
} from "@/lib/domain/guardrails/finding";
import type { WriteContext } from "../context";
import { diffFields } from "../history/record";
import { newId } from "../ids";
import { caseRows, findingRows, messageRows, participantRows, taskRows } from "../tables";

export type FindingRow = typeof findings.$inferSelect;

const RESOLVED_RETENTION_SECONDS = 30 * DAY_SECONDS;

function storedKey(detection: Pick<DetectedFinding, "rule" | "source" | "subject">) {
  return sha256Hex(findingDedupeKey(detection));
}

/** Returns a function that gives the state that a detection's finding would have once the detection is stored. */
export function createFindingStateLookup(db: Db): (detection: DetectedFinding) => FindingState {
  return (detection) => findingStateIfDetected(findingRows.findBy(db, "key", storedKey(detection)));
}

/**
 * Updates the stored findings of the given rules to match the detections: adds new ones, updates known ones, and
 * resolves those that are no longer detected. It records no events.
 */
export function syncFindings(
  tx: WriteContext,
  rules: FindingRule[],
  detections: DetectedFinding[],
  unavailable: string[] = [],
) {
  const standing = and(
    inArray(findings.state, [...OPEN_FINDING_STATES, "archived"]),
    inArray(findings.rule, rules),
  );
  const unseen = new Map(selectAll(tx.db, findings, standing).map((row) => [row.key, row]));
  for (const detection of detections) {
    const key = storedKey(detection);
    const known = unseen.get(key) ?? findingRows.findBy(tx.db, "key", key);
    unseen.delete(key);
    const afresh = known?.state === "resolved" && {
      createdAt: tx.now,
      acknowledgedAt: null,
      resolvedAt: null,
    };
    if (known) updateFinding(tx, known, { ...detection, ...afresh, state: findingStateIfDetected(known) });
    else insertFinding(tx, detection, { key, causedBy: null });
  }
  for (const known of unseen.values()) {
    const state = findingStateIfUndetected(known, unavailable);
    updateFinding(tx, known, { state, resolvedAt: state === "resolved" ? tx.now : null });
  }
}

/** Raises a finding about a new sign-in, participant or passkey, or a lost passkey. Alerts are never merged. */
export function raiseSecurityAlert(tx: WriteContext, rule: SecurityAlertRule, participantId: string) {
  const { credential } = tx.actor;
  // Adding a participant normally raises no alert. The exception is a person added outside the browser, such as with
  // the owner's key, because a person can approve work.
  const isOwnDoing =
    credential?.kind === "session" || participantRows.get(tx.db, participantId).kind === "agent";
  if (rule === "new_participant" && isOwnDoing) return;
  // Hide the alert only from the browser that caused it. Whoever uses the owner's key may not be the owner, so their
  // actions are shown to every browser.
  const causedBy = credential?.kind === "session" && rule !== "lost_passkey" ? credential.id : null;
  const detection = {
    rule,
    source: DOCKET_SOURCE,
    subject: participantId,
    title: null,
    detail: "",
    facts: {},
    cardIds: [],
    restsOn: [],
  };
  insertFinding(tx, detection, { key: newId("news", tx.now), causedBy });
}

/**
 * Moves the open alerts that a browser's earlier sign-in caused to its new sign-in, so that they stay hidden from that
 * browser.
 */
export function transferAlertsToNewSignIn({ db, actor }: WriteContext, earlier: Actor) {
  if (!earlier.credential || !actor.credential) return;
  const open = and(
    inArray(findings.state, [...OPEN_FINDING_STATES]),
    eq(findings.causedBy, earlier.credential.id),
  );
  updateRows(db, findings, open, { causedBy: actor.credential.id });
}

function insertFinding(
  tx: WriteContext,
  detection: DetectedFinding,
  more: Pick<FindingRow, "key" | "causedBy">,
) {
  findingRows.insert(tx.db, {
    ...detection,
    ...more,
    id: newId("finding", tx.now),
    state: "detected",
    needsOwner: findingNeedsOwner(detection),
    createdAt: tx.now,
  });
  tx.trace.transientChange ??= "highly_restricted";
}

function updateFinding(tx: WriteContext, known: FindingRow, patch: Partial<FindingRow>) {
  const change = diffFields(known, patch);
  if (!change) return;
  findingRows.update(tx.db, known.id, change.after);
  tx.trace.transientChange ??= "highly_restricted";
}

export function deleteOldResolvedFindings({ db, now }: WriteContext): number {
  const old = lt(findings.resolvedAt, addSeconds(now, -RESOLVED_RETENTION_SECONDS));
  return deleteRows(db, findings, and(eq(findings.state, "resolved"), old));
}

/** Looks up the tasks, cases or messages that a finding's `cardIds` refer to. Unknown ids are skipped. */
export function getCardLocations(db: Db, cardIds: string[]): CardLocation[] {
  return cardIds.flatMap(
    (id) => taskRows.find(db, id) ?? caseRows.find(db, id) ?? messageRows.find(db, id) ?? [],
  );
}
