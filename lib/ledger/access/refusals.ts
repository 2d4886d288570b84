import { and, desc, eq, lte, sql } from "drizzle-orm";
import { refusals } from "@/db/schema";
import { refusalView } from "@/lib/contracts/views/authority";
import { MINUTE, secondsBetween } from "@/lib/domain/agenda/time";
import { maskSecrets } from "@/lib/domain/authority/secrets";
import type { Refusal, RefusalCode } from "@/lib/domain/decision";
import { clip } from "@/lib/domain/text";
import type { Query, Reading } from "../context";
import { pageOfAll, viewPage } from "../paging";
import { project, who } from "../views";
import { findParticipant } from "./directory";

/** Refusals for want of authority. A typing mistake or a lost race is not worth the owner's attention. */
const RECORDED: RefusalCode[] = [
  "unauthenticated",
  "forbidden",
  "not_eligible",
  "self_review",
  "human_required",
  "grant_widens",
  "approval_required",
  "secret_detected",
];

/** Both are for each participant, so that one cannot crowd out another. */
const MOST = { kept: 200, aMinute: 60 };

export function isWorthRecording({ code, errors, facts }: Refusal): boolean {
  const offersGrant = errors?.some(({ path }) => /^grant(Id)?$/.test(path)) ?? false;
  // A challenge is an ordinary step of using a passkey.
  return offersGrant || (RECORDED.includes(code) && !facts?.passkey);
}

/** Kept apart from the history, which is for ever: this is bounded. */
export function recordRefusal(
  { db, now }: Reading,
  actorId: string | null,
  operation: string,
  refusal: Refusal,
): void {
  const { code } = refusal;
  const detail = clip(maskSecrets(refusal.detail), 500);
  const own = sql`${refusals.actorId} is ${actorId}`;
  const kept = db.select().from(refusals).where(own).orderBy(desc(refusals.id)).all();
  const recent = kept.filter(({ at }) => secondsBetween(at, now) < MINUTE);
  const repeated = recent.find((last) => last.operation === operation && last.detail === detail);

  if (repeated) {
    db.update(refusals)
      .set({ times: repeated.times + 1, at: now })
      .where(eq(refusals.id, repeated.id))
      .run();
  } else if (recent.length < MOST.aMinute) {
    db.insert(refusals).values({ actorId, operation, code, detail, times: 1, firstAt: now, at: now }).run();
    const oldest = kept[MOST.kept - 1];
    if (oldest)
      db.delete(refusals)
        .where(and(own, lte(refusals.id, oldest.id)))
        .run();
  }
}

export const listRefusals: Query<"listRefusals"> = (ctx, { actorId, ...paging }) => {
  const by = actorId && eq(refusals.actorId, findParticipant(ctx, actorId, { retired: true }).id);
  const all = ctx.db
    .select()
    .from(refusals)
    .where(by || undefined)
    .orderBy(desc(refusals.at), desc(refusals.id))
    .all();
  return viewPage(pageOfAll(all, paging), (row) =>
    project(refusalView, { ...row, actor: row.actorId === null ? null : who(ctx, row.actorId) }),
  );
};
