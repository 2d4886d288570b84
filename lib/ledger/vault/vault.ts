import { eq, sql } from "drizzle-orm";
import { type Db, pickColumns } from "@/db/queries";
import { cases, noteLinks, tasks } from "@/db/schema";
import type { OperationOutput } from "@/lib/contracts/operations";
import { NOTE_MENTION_VISIBILITY, maySeeCard } from "@/lib/domain/grants/visibility";
import { unwrapOrThrow } from "@/lib/domain/decision";
import { type CardLinksToCheck, VAULT_RULE_SEVERITY } from "@/lib/domain/notes/finding";
import type { Settings } from "@/lib/domain/settings";
import { formatCaseRef, formatTaskRef } from "@/lib/domain/work/card";
import type { CommandHandler, QueryHandler } from "../context";
import { fail } from "../fail";
import { viewPage } from "../paging";
import { changeSettings } from "../settings/settings";
import { whereCardOpen } from "./cards-of-note";
import { requireAvailableVault } from "./find";

export const getVault: QueryHandler<"getVault"> = ({ vault, settings }) =>
  vault
    ? { ...vault.status(), folders: vault.folders(settings.vaultFolders) }
    : { state: "none", notes: 0, problems: 0, progress: null, watched: false, folders: null };

export const makeVault: CommandHandler<"makeVault", OperationOutput<"makeVault">> = {
  inspect: ({ host }, { vaultPath }) => unwrapOrThrow(host.makeVault(vaultPath)),
  run(tx, _, made) {
    changeSettings(tx, { vaultPath: made.vaultPath });
    return made;
  },
};

export const checkVault: QueryHandler<"checkVault"> = async (ctx, { rule: rules, ...paging }) => {
  const report = await requireAvailableVault(ctx).check(listCardNoteLinks(ctx.db, ctx.settings));
  if (!report) return fail("busy", "The index is being opened.", "Try again in a moment.");
  const counts: OperationOutput<"checkVault">["counts"] = {};
  for (const { rule } of report.findings) counts[rule] = (counts[rule] ?? 0) + 1;
  const wanted = report.findings.filter(({ rule }) => rules?.includes(rule) ?? true);
  return {
    ...viewPage(wanted, paging, (finding) => ({ ...finding, severity: VAULT_RULE_SEVERITY[finding.rule] })),
    notes: report.notes,
    counts,
  };
};

/** Returns every link from a card to a note, for the vault check. */
export function listCardNoteLinks(db: Db, { knowledgeOnly }: Settings): CardLinksToCheck {
  const links = [cases, tasks].flatMap((table) =>
    db
      .select({
        path: noteLinks.path,
        ...pickColumns(table, ["number", "noteRefs", "sensitivity", "domain"]),
        open: whereCardOpen(table),
        tracks: "lane" in table ? sql<null>`null` : sql<string | null>`${table.trackedLine} ->> 'text'`,
      })
      .from(noteLinks)
      .crossJoin(table)
      .where(eq(table.id, noteLinks.cardId))
      .all()
      .flatMap(({ path, noteRefs, sensitivity, open, tracks, ...card }) => {
        const about = {
          ref: (table === cases ? formatCaseRef : formatTaskRef)(card),
          open,
          hidden: !maySeeCard(NOTE_MENTION_VISIBILITY, { ...card, sensitivity }),
          tracks: tracks ?? undefined,
        };
        return noteRefs.filter((link) => link.path === path).map((link) => ({ ...link, ...about }));
      }),
  );
  return { knowledgeOnly, links };
}
