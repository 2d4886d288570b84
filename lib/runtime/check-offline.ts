import { openLedgerReadOnly } from "@/db/open";
import { throwRefusal, unwrapOrThrow, refuse } from "@/lib/domain/decision";
import type { VaultCheckReport } from "@/lib/domain/notes/finding";
import { readSettings } from "@/lib/ledger/settings/settings";
import { listCardNoteLinks } from "@/lib/ledger/vault/vault";
import { checkUnindexedVault } from "@/vault-adapter/check/check";
import { relativePathIfInside } from "@/vault-adapter/paths";
import { checkReadableFolder } from "./folders";
import { toAbsolutePath, type HomePaths } from "./home";
import { readShippedMigrations } from "./open-home";

/** Checks a vault without a running server. If it is the ledger's own vault, the cards' links are checked too. */
export async function checkVaultOffline(
  home: HomePaths,
  typed: string | undefined,
): Promise<VaultCheckReport> {
  const db = openLedgerReadOnly(home.ledger, readShippedMigrations());
  const settings = db && readSettings(db);
  const cards = db && settings && listCardNoteLinks(db, settings);
  db?.$client.close();
  const own = settings?.vaultPath ?? undefined;
  const chosen = typed === undefined ? own : toAbsolutePath(typed);
  if (chosen === undefined)
    throwRefusal(
      refuse("not_found", "Docket has no vault.", "Name the folder to check: docket check ~/Notes"),
    );

  const root = unwrapOrThrow(checkReadableFolder("vault", chosen));
  return settings && cards && own && relativePathIfInside(own, root) === ""
    ? checkUnindexedVault({ root, linkTargets: settings.linkTargets }, cards)
    : checkUnindexedVault({ root, linkTargets: [] }, { knowledgeOnly: false, links: [] });
}
