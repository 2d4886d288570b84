import { desc } from "drizzle-orm";
import { type Db, prepared } from "@/db/rows";
import { CALLING, findings } from "@/db/schema";
import type { AgendaItem } from "@/lib/contracts/views/agenda";
import { type FindingView, findingView } from "@/lib/contracts/views/oversight";
import { maySee, seenEverywhere } from "@/lib/domain/authority/sight";
import { FINDING_RULES, headline, isNewcomer, type NewcomerRule } from "@/lib/domain/guardrails/finding";
import type { Scope, Section } from "../agenda/section";
import { nameOfCard } from "../cards/find";
import type { Reading } from "../context";
import { messageRows, participantRows } from "../tables";
import { project } from "../views";
import type { Focus } from "../visibility";
import { type Finding, placesOf } from "./findings";

export function viewFinding(ctx: Reading, finding: Finding): FindingView {
  const { rule, subject, cardIds } = finding;
  return project(findingView, {
    ...finding,
    cards: cardIds.flatMap((id) => nameOfCard(ctx, id) ?? []),
    action: FINDING_RULES[rule].action,
    ...(isNewcomer(rule) && sayNewcomer(ctx, rule, subject)),
    ...(rule === "orphan_message" && { title: messageRows.get(ctx.db, subject).title }),
  });
}

function sayNewcomer(ctx: Reading, rule: NewcomerRule, participantId: string) {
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

/** A finding is as hidden as the most hidden thing that it is about. */
export function isInFocus(db: Db, { cardIds }: Pick<Finding, "cardIds">, { sight, domain }: Focus): boolean {
  const level = seenEverywhere(sight);
  if (level === "highly_restricted" && domain === undefined) return true;
  if (cardIds.length === 0) return level !== null;
  const places = placesOf(db, cardIds);
  return (
    places.every((place) => maySee({ sight }, place)) &&
    places.some((place) => place.domain === (domain ?? place.domain))
  );
}

const calling = prepared((db) =>
  db.select().from(findings).where(CALLING).orderBy(desc(findings.createdAt)).prepare(),
);

/** For the owner's catch-up. */
export function callingFindings({ ctx, focus, limit }: Scope): Section {
  const all = calling(ctx.db)
    .all()
    .filter((finding) => isNewsTo(ctx, finding) && isInFocus(ctx.db, finding, focus));
  return {
    total: all.length,
    items: all.slice(0, limit).map((finding) => itemOf(viewFinding(ctx, finding))),
  };
}

export function isNewsTo({ actor }: Reading, { causedBy }: Pick<Finding, "causedBy">): boolean {
  return causedBy !== (actor.credential?.id ?? "");
}

function itemOf(finding: FindingView): AgendaItem {
  const { id, rule, detail, createdAt } = finding;
  return {
    kind: "finding",
    id,
    title: headline(finding),
    detail,
    at: createdAt,
    ...(!isNewcomer(rule) && { rule }),
  };
}
