import { and, count, desc, isNull, sql } from "drizzle-orm";
import { findings } from "@/db/schema";
import type { AgendaItem } from "@/lib/contracts/views/agenda";
import { notFound } from "../cards/find";
import type { Command, Reading, Writing } from "../context";
import { record } from "../history/record";
import { newId } from "../ids";
import { findingRows, participantRows } from "../tables";
import type { Section } from "../agenda/section";

type Finding = typeof findings.$inferSelect;

export function raiseFinding(tx: Writing, rule: Finding["rule"], subject: string): void {
  const { credential } = tx.actor;
  // Whoever holds the owner's key is not known to be the owner, so what it does is shown to every browser.
  const causedBy = credential?.kind === "session" && rule !== "lost_passkey" ? credential.id : null;
  findingRows.insert(tx.db, { id: newId("finding", tx.now), rule, subject, causedBy, createdAt: tx.now });
}

export const acknowledgeFindings: Command<"acknowledgeFindings"> = {
  run(tx, { ids }) {
    const open = ids
      .map((id) => findingRows.findBy(tx.db, "id", id) ?? notFound("finding", id))
      .filter((finding) => !finding.acknowledgedAt);
    for (const { id, subject } of open) {
      findingRows.update(tx.db, id, { acknowledgedAt: tx.now });
      record(tx, subject, "finding.acknowledged", { data: { findingId: id } });
    }
    return { acknowledged: open.length };
  },
};

export function newcomers(ctx: Reading, limit: number): Section {
  const news = and(
    isNull(findings.acknowledgedAt),
    sql`${findings.causedBy} is not ${ctx.actor.credential?.id ?? ""}`,
  );
  const rows = ctx.db
    .select()
    .from(findings)
    .where(news)
    .orderBy(desc(findings.createdAt))
    .limit(limit)
    .all();
  return {
    total: ctx.db.select({ n: count() }).from(findings).where(news).get()?.n ?? 0,
    items: rows.map((row) => describe(ctx, row)),
  };
}

function describe(ctx: Reading, { id, rule, subject, createdAt }: Finding): AgendaItem {
  const { name, kind, role } = participantRows.get(ctx.db, subject);
  const words = {
    new_sign_in: { title: `${name} signed in`, detail: "In another browser" },
    new_participant: { title: `${name} was added`, detail: `A new ${kind}, with the role ${role}` },
    new_passkey: { title: `${name} enrolled a passkey`, detail: "In another browser" },
    lost_passkey: {
      title: `${name} reported their passkeys lost`,
      detail: "They end a day after the report, unless one is used to keep them",
    },
  }[rule];
  return { kind: "finding", id, ...words, at: createdAt };
}
