import { openToRead } from "@/db/open";
import { fail, must, refuse } from "@/lib/domain/decision";
import type { CheckReport } from "@/lib/domain/notes/finding";
import { readSettings } from "@/lib/ledger/settings/settings";
import { cardLinks } from "@/lib/ledger/vault/vault";
import { checkUnindexed } from "@/vault-adapter/check/check";
import { pathWithin } from "@/vault-adapter/paths";
import { checkFolder } from "./folders";
import { absolute, type Home } from "./home";
import { shippedMigrations } from "./open-home";

/** Needs no server. Cards are compared too if the folder is the vault of this home's ledger. */
export async function checkOffline(home: Home, typed: string | undefined): Promise<CheckReport> {
  const db = openToRead(home.ledger, shippedMigrations());
  const settings = db && readSettings(db);
  const known = db && settings && { settings, cards: cardLinks(db, settings) };
  db?.$client.close();
  const own = known?.settings.vaultPath ?? undefined;
  const chosen = typed === undefined ? own : absolute(typed);
  if (chosen === undefined)
    fail(refuse("not_found", "Docket has no vault.", "Name the folder to check: docket check ~/Notes"));

  const root = must(checkFolder("vault", chosen));
  return known && own !== undefined && pathWithin(own, root) === ""
    ? checkUnindexed({ root, linkTargets: known.settings.linkTargets }, known.cards)
    : checkUnindexed({ root, linkTargets: [] }, { knowledgeOnly: false, links: [] });
}
