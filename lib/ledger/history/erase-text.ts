import { eq, sql } from "drizzle-orm";
import { type Db, selectAll, updateRows } from "@/db/queries";
import { noteWrites } from "@/db/schema";
import { INPUT_LIMITS } from "@/lib/contracts/limits";
import type { CardName } from "@/lib/contracts/views/cards";
import type { NoteErasureResult } from "@/lib/domain/history/erasure";
import { distinct } from "@/lib/domain/values";
import { findVisibleCardName } from "../cards/find";
import type { CommandHandler, ReadContext } from "../context";
import { failField } from "../fail";
import { requirePasskey } from "../passkeys/require";
import { eraseTextInRows, findTextToErase, type StoredTextMatch } from "./erase-rows";

export const eraseText: CommandHandler<"eraseText", { files: number; notes: NoteErasureResult }> = {
  inspect: async ({ db, host }, { text }) => ({
    files: await host.eraseInHome(text, { preview: true }),
    notes: await host.eraseInVault(text, { preview: true, facts: listWrittenFacts(db) }),
  }),
  run(tx, { text, reason, preview }, { files, notes }) {
    if (reason?.includes(text)) failField("reason", "The reason repeats the text, and would keep it.");
    if (!preview) requirePasskey(tx);
    const found = findTextToErase(tx.db, text);
    const erased = !preview && found.records + files + notes.erased.length > 0;
    if (erased) eraseTextInRows(tx, found, { reason, files });
    return {
      erased,
      records: found.records,
      files,
      notes: notes.erased.length,
      backups: 0,
      cards: cardsWithMatches(tx, found.erasable),
      remaining: [
        ...found.keptIn.map((table) => `A name, path or setting among the ${table.replaceAll("_", " ")}`),
        ...(preview ? notes.remaining : []),
      ],
    };
  },
  // Erase backups last, so that a backup taken in the meantime is either already clean or gets erased too.
  async finish(ctx, answer, { text, preview }) {
    const notes = preview ? undefined : await eraseOutsideLedger(ctx, text);
    const backups = await ctx.host.jobs.eraseInBackups(text, { preview }).catch((error: unknown) => ({
      // The ledger has already been changed, so report the failure in the result instead of refusing the call.
      backups: 0,
      files: 0,
      remaining: [`Perhaps the backups: ${(error as Error).message}`],
    }));
    return {
      ...answer,
      erased: answer.erased || (!preview && backups.backups + backups.files > 0),
      files: answer.files + backups.files,
      notes: Math.max(answer.notes, notes?.erased.length ?? 0),
      backups: backups.backups,
      remaining: [...answer.remaining, ...(notes?.remaining ?? []), ...backups.remaining],
    };
  },
};

async function eraseOutsideLedger({ db, host }: ReadContext, text: string): Promise<NoteErasureResult> {
  await host.eraseInHome(text, { preview: false });
  host.cardIndex.discard();
  // SQLite's free pages and write-ahead log still hold the old rows, so clear both.
  db.$client.exec("vacuum").pragma("wal_checkpoint(truncate)");

  const notes = await host.eraseInVault(text, { preview: false, facts: listWrittenFacts(db) });
  // Update the recorded digests, so that a later undo still recognises the erased note as written by Docket.
  for (const { before, after } of notes.erased)
    updateRows(db, noteWrites, eq(sql`${noteWrites.attempt} ->> 'after'`, before), {
      attempt: sql`json_set(${noteWrites.attempt}, '$.after', ${after})`,
    });
  return notes;
}

function listWrittenFacts(db: Db): string[] {
  return selectAll(db, noteWrites, sql`instr(${noteWrites.edit}, '"changes"')`)
    .flatMap(({ edit }) => (edit?.action === "entry" ? edit.lines : []))
    .flatMap(({ changes = [] }) => changes.flatMap(({ now }) => now ?? []));
}

function cardsWithMatches(ctx: ReadContext, holders: StoredTextMatch[]): CardName[] {
  const ids = distinct(holders.flatMap(({ subject }) => subject ?? []));
  return ids.slice(0, INPUT_LIMITS.page).flatMap((id) => findVisibleCardName(ctx, id) ?? []);
}
