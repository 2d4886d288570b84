import { and, eq, inArray, lt } from "drizzle-orm";
import type { Db } from "@/db/rows";
import { findings } from "@/db/schema";
import { digest } from "@/lib/auth/secrets";
import { addSeconds, DAY } from "@/lib/domain/agenda/time";
import type { Placed } from "@/lib/domain/authority/sight";
import {
  type Detection,
  type FindingRule,
  type FindingState,
  keyOfFinding,
  needsOwner,
  type NewcomerRule,
  OPEN_FINDING_STATES,
  OWN_SOURCE,
  stateWhenSeen,
  stateWhenUnseen,
} from "@/lib/domain/guardrails/finding";
import { changesTo, keysOf } from "@/lib/domain/values";
import type { Writing } from "../context";
import { newId } from "../ids";
import { caseRows, findingRows, messageRows, taskRows } from "../tables";

export type Finding = typeof findings.$inferSelect;

const RESOLVED_KEPT_SECONDS = 30 * DAY;

function storedKey(detection: Pick<Detection, "rule" | "source" | "subject">): string {
  return digest(keyOfFinding(detection));
}

/** Gives the state that a finding takes when it is seen. */
export function statesIn(db: Db): (detection: Detection) => FindingState {
  return (detection) => stateWhenSeen(findingRows.findBy(db, "key", storedKey(detection)));
}

/** Brings the findings of those rules into line with what was detected. None of it is history. */
export function keepFindings(
  tx: Writing,
  rules: FindingRule[],
  detections: Detection[],
  unavailable: string[] = [],
): void {
  const standing = and(
    inArray(findings.state, [...OPEN_FINDING_STATES, "archived"]),
    inArray(findings.rule, rules),
  );
  const unseen = new Map(
    tx.db
      .select()
      .from(findings)
      .where(standing)
      .all()
      .map((row) => [row.key, row]),
  );
  for (const detection of detections) {
    const key = storedKey(detection);
    const known = unseen.get(key) ?? findingRows.findBy(tx.db, "key", key);
    unseen.delete(key);
    const afresh = known?.state === "resolved" && {
      createdAt: tx.now,
      acknowledgedAt: null,
      resolvedAt: null,
    };
    if (known) amend(tx, known, { ...detection, ...afresh, state: stateWhenSeen(known) });
    else insert(tx, detection, { key, causedBy: null });
  }
  for (const known of unseen.values()) {
    const state = stateWhenUnseen(known, unavailable);
    amend(tx, known, { state, resolvedAt: state === "resolved" ? tx.now : null });
  }
}

/** Each is news of its own, however like an earlier one. */
export function raiseFinding(tx: Writing, rule: NewcomerRule, participantId: string): void {
  const { credential } = tx.actor;
  // Whoever holds the owner's key is not known to be the owner, so what it does is shown to every browser.
  const causedBy = credential?.kind === "session" && rule !== "lost_passkey" ? credential.id : null;
  const detection = {
    rule,
    source: OWN_SOURCE,
    subject: participantId,
    title: null,
    detail: "",
    facts: {},
    cardIds: [],
    restsOn: [],
  };
  insert(tx, detection, { key: newId("news", tx.now), causedBy });
}

function insert(tx: Writing, detection: Detection, more: Pick<Finding, "key" | "causedBy">): void {
  findingRows.insert(tx.db, {
    ...detection,
    ...more,
    id: newId("finding", tx.now),
    state: "detected",
    needsOwner: needsOwner(detection),
    createdAt: tx.now,
  });
  tx.trace.pulse ??= "highly_restricted";
}

function amend(tx: Writing, known: Finding, patch: Partial<Finding>): void {
  const changes = changesTo(known, patch);
  if (keysOf(changes).length === 0) return;
  findingRows.update(tx.db, known.id, changes);
  tx.trace.pulse ??= "highly_restricted";
}

export function forgetResolvedFindings({ db, now }: Writing): number {
  const old = lt(findings.resolvedAt, addSeconds(now, -RESOLVED_KEPT_SECONDS));
  return db
    .delete(findings)
    .where(and(eq(findings.state, "resolved"), old))
    .run().changes;
}

/** What a finding's `cardIds` name: a task, a case or a message. */
export function placesOf(db: Db, cardIds: string[]): Placed[] {
  return cardIds.flatMap(
    (id) =>
      taskRows.findBy(db, "id", id) ??
      caseRows.findBy(db, "id", id) ??
      messageRows.findBy(db, "id", id) ??
      [],
  );
}
