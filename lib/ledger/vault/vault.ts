import { eq, sql } from "drizzle-orm";
import type { Db } from "@/db/rows";
import { cases, noteLinks, tasks } from "@/db/schema";
import type { Output } from "@/lib/contracts/operations";
import { IN_NOTES, maySee } from "@/lib/domain/authority/sight";
import { fail, must, refuse } from "@/lib/domain/decision";
import { type CardLinks, SEVERITY_OF } from "@/lib/domain/notes/finding";
import type { Settings } from "@/lib/domain/settings";
import { caseRef, taskRef } from "@/lib/domain/work/card";
import type { Command, Query } from "../context";
import { pageOfAll } from "../paging";
import { changeSettings } from "../settings/settings";
import { isOpenCard } from "./cards-of-note";
import { availableVault } from "./find";

export const getVault: Query<"getVault"> = ({ vault, settings }) =>
  vault
    ? { ...vault.status(), folders: vault.folders(settings.vaultFolders) }
    : { state: "none", notes: 0, problems: 0, progress: null, watched: false, folders: null };

export const makeVault: Command<"makeVault", Output<"makeVault">> = {
  inspect: ({ host }, { vaultPath }) => must(host.makeVault(vaultPath)),
  run(tx, _, made) {
    changeSettings(tx, { vaultPath: made.vaultPath });
    return made;
  },
};

export const checkVault: Query<"checkVault"> = async (ctx, { rule: rules, ...paging }) => {
  const report = await availableVault(ctx).check(cardLinks(ctx.db, ctx.settings));
  if (!report) return fail(refuse("busy", "The index is being opened.", "Try again in a moment."));
  const counts: Output<"checkVault">["counts"] = {};
  for (const { rule } of report.findings) counts[rule] = (counts[rule] ?? 0) + 1;
  const page = pageOfAll(
    report.findings.filter(({ rule }) => rules?.includes(rule) ?? true),
    paging,
  );
  return {
    ...page,
    items: page.items.map((finding) => ({ ...finding, severity: SEVERITY_OF[finding.rule] })),
    notes: report.notes,
    counts,
  };
};

/** Every link from a card to a note. */
export function cardLinks(db: Db, { knowledgeOnly }: Settings): CardLinks {
  const links = [cases, tasks].flatMap((table) =>
    db
      .select({
        path: noteLinks.path,
        number: table.number,
        noteRefs: table.noteRefs,
        sensitivity: table.sensitivity,
        domain: table.domain,
        open: isOpenCard(table),
        tracks: "lane" in table ? sql<null>`null` : sql<string | null>`${table.trackedLine} ->> 'text'`,
      })
      .from(noteLinks)
      .crossJoin(table)
      .where(eq(table.id, noteLinks.cardId))
      .all()
      .flatMap(({ path, noteRefs, sensitivity, open, tracks, ...card }) => {
        const about = {
          ref: (table === cases ? caseRef : taskRef)(card),
          open,
          hidden: !maySee(IN_NOTES, { ...card, sensitivity }),
          tracks: tracks ?? undefined,
        };
        return noteRefs.filter((link) => link.path === path).map((link) => ({ ...link, ...about }));
      }),
  );
  return { knowledgeOnly, links };
}
