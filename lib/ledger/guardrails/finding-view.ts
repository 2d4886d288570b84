import { desc } from "drizzle-orm";
import { type Db, selectAll } from "@/db/queries";
import { WHERE_FINDING_NEEDS_OWNER, findings } from "@/db/schema";
import { findingView } from "@/lib/contracts/views/guardrails";
import { maySeeCard, maxSensitivityOnAllCards } from "@/lib/domain/grants/visibility";
import {
  FINDING_RULES,
  formatFindingHeadline,
  isSecurityAlertRule,
  type SecurityAlertRule,
} from "@/lib/domain/guardrails/finding";
import { type AgendaQuery, type AgendaSection, firstOfSection } from "../agenda/section";
import { findVisibleCardName } from "../cards/find";
import type { ReadContext } from "../context";
import { messageRows, participantRows } from "../tables";
import { pickViewFields } from "../views";
import type { VisibilityFilter } from "../visibility";
import { type FindingRow, getCardLocations } from "./findings";

export function viewFinding(ctx: ReadContext, finding: FindingRow) {
  const { rule, subject, cardIds } = finding;
  return pickViewFields(findingView, {
    ...finding,
    cards: cardIds.flatMap((id) => findVisibleCardName(ctx, id) ?? []),
    action: FINDING_RULES[rule].action,
    ...(isSecurityAlertRule(rule) && describeSecurityAlert(ctx, rule, subject)),
    ...(rule === "orphan_message" && { title: messageRows.get(ctx.db, subject).title }),
  });
}

function describeSecurityAlert(ctx: ReadContext, rule: SecurityAlertRule, participantId: string) {
  const { name, kind, role } = participantRows.get(ctx.db, participantId);
  return {
    new_sign_in: { title: `${name} signed in`, detail: "In another browser" },
    new_participant: { title: `${name} was added`, detail: `A new ${kind}, with the role ${role}` },
    new_passkey: { title: `${name} enrolled a passkey`, detail: "In another browser" },
    lost_passkey: {
      title: `${name} reported their passkeys lost`,
      detail: "They end a day after the report, unless one is used to keep them",
    },
  }[rule];
}

/** The reader must be able to see every card of the finding, and one must be in the chosen domain. */
export function isFindingVisible(
  db: Db,
  { cardIds }: Pick<FindingRow, "cardIds">,
  { visibility, domain }: VisibilityFilter,
) {
  const level = maxSensitivityOnAllCards(visibility);
  if (level === "highly_restricted" && domain === undefined) return true;
  if (cardIds.length === 0) return level !== null;
  const places = getCardLocations(db, cardIds);
  return (
    places.every((place) => maySeeCard({ visibility }, place)) &&
    places.some((place) => place.domain === (domain ?? place.domain))
  );
}

/** Returns the findings that need the owner's attention, for the catch-up. */
export function findingsForOwnerSection({ ctx, focus, limit }: AgendaQuery): AgendaSection {
  const all = selectAll(ctx.db, findings, WHERE_FINDING_NEEDS_OWNER, desc(findings.createdAt)).filter(
    (finding) => wasCausedByOtherSession(ctx, finding) && isFindingVisible(ctx.db, finding, focus),
  );
  return firstOfSection(all, limit, (row) => {
    const finding = viewFinding(ctx, row);
    const { id, rule, detail, createdAt: at } = finding;
    const title = formatFindingHeadline(finding);
    return { kind: "finding", id, title, detail, at, ...(!isSecurityAlertRule(rule) && { rule }) };
  });
}

export function wasCausedByOtherSession({ actor }: ReadContext, { causedBy }: Pick<FindingRow, "causedBy">) {
  return causedBy !== (actor.credential?.id ?? "");
}
