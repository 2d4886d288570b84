// Steps that bring what an earlier release stored into line with today's rules, where a SQL migration cannot, because
// the change must be recorded in the history or must reach the vault. They run at every start, since an old backup can
// be restored at any time, so each must do nothing once its work is done.
import { and, eq, exists, inArray, isNotNull, isNull, like, sql } from "drizzle-orm";
import { batches, cases, events, grants, messages, noteWrites, revocations } from "@/db/schema";
import { type Grant, grantLimitsForRole } from "@/lib/domain/grants/grant";
import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import { fileNameLookupKey } from "@/lib/domain/notes/resolve";
import { isAtLeastOnScale, maxOnScale } from "@/lib/domain/values";
import type { WriteContext } from "./context";
import { reissueRoleGrant } from "./grants/role";
import { raiseMessageSensitivity } from "./intake/raise-sensitivity";
import { noteWriteRows } from "./tables";

export function upgradeStoredData(tx: WriteContext): void {
  narrowRoleGrants(tx);
  requeueFailedIntakeWrites(tx);
  raiseSourceNotes(tx);
}

/**
 * Reissues at normal sensitivity any stored role grant that includes private items although its role does not, unless
 * the owner widened that grant on purpose.
 */
function narrowRoleGrants(tx: WriteContext): void {
  const { db } = tx;
  const wasWidened = (grant: Grant) =>
    db
      .select({ at: events.at })
      .from(events)
      .where(
        and(
          eq(events.stream, grant.holderId),
          sql`${events.payload} ->> '$.data.grantId' = ${grant.id} and ${events.payload} ->> '$.data.widened'`,
        ),
      )
      .get() !== undefined;
  const wide = db
    .select({ grant: grants })
    .from(grants)
    .leftJoin(revocations, eq(revocations.grantId, grants.id))
    .where(and(eq(grants.maxSensitivity, "private"), isNull(revocations.id)))
    .all();
  for (const { grant } of wide)
    if (grant.role && grantLimitsForRole(grant.role).maxSensitivity === "normal" && !wasWidened(grant))
      reissueRoleGrant(
        tx,
        grant,
        "normal",
        "Since an upgrade, this role no longer includes all that is private",
      );
}

/**
 * Requeues intake's note writes that are stored as failed because of a disk error. Their text is still in the home
 * folder.
 */
function requeueFailedIntakeWrites({ db }: WriteContext): void {
  const standing = db
    .select({ id: batches.id })
    .from(batches)
    .where(and(eq(batches.id, noteWrites.batchId), isNull(batches.undoneAt)));
  const givenUp = and(
    eq(noteWrites.state, "failed"),
    like(noteWrites.detail, "The note could not be written:%"),
    isNotNull(noteWrites.edit),
    exists(standing),
  );
  db.update(noteWrites).set({ state: "pending" }).where(givenUp).run();
}

/**
 * Raises the source notes that were written at a lower sensitivity than their message or case has now. Each is raised
 * only once, so the owner can still lower it by hand.
 */
function raiseSourceNotes(tx: WriteContext): void {
  const { db, vault, settings } = tx;
  const sources = db
    .select({
      message: { id: messages.id, sensitivity: messages.sensitivity, sourceNote: messages.sourceNote },
      ofCase: cases.sensitivity,
      writtenAs: sql<unknown>`${noteWrites.edit} ->> '$.properties.sensitivity'`,
    })
    .from(noteWrites)
    .innerJoin(messages, eq(messages.id, noteWrites.messageId))
    .leftJoin(cases, eq(cases.id, messages.caseId))
    .where(
      and(
        eq(noteWrites.action, "create"),
        inArray(noteWrites.state, ["pending", "written"]),
        eq(noteWrites.vaultPath, settings.vaultPath ?? ""),
      ),
    )
    .all();
  for (const { message, ofCase, writtenAs } of sources) {
    const path = message.sourceNote;
    const level = maxOnScale(SENSITIVITIES, message.sensitivity, ofCase ?? "normal");
    if (path === null || isAtLeastOnScale<unknown>(SENSITIVITIES, writtenAs, level)) continue;
    const writes = noteWriteRows
      .allBy(db, "nameKey", fileNameLookupKey(path))
      .filter((write) => write.path === path);
    const wasRaised = writes.some(
      ({ edit, state }) =>
        edit?.action === "sensitivity" &&
        state !== "undone" &&
        isAtLeastOnScale(SENSITIVITIES, edit.level, level),
    );
    const isDeleted =
      vault?.isAvailable() && !vault.read(path) && !writes.some(({ state }) => state === "pending");
    if (!wasRaised && !isDeleted) raiseMessageSensitivity(tx, message, level);
  }
}
