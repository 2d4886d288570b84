import { backupsIn } from "@/db/backup";
import { same, sum } from "@/lib/domain/values";
import { findCommit } from "@/lib/integrations/git";
import type { Host, Jobs } from "@/lib/ledger/context";
import { CARD_INDEX_SCHEMA } from "@/lib/ledger/search/card-index";
import { lazyCache } from "@/lib/search/cache-file";
import { readSkills } from "@/lib/text/skills";
import type { IndexEvents } from "@/vault-adapter/index/live-index";
import { type OpenVault, openVault } from "@/vault-adapter/open-vault";
import { copiesIn } from "./copies";
import { eraseInHome } from "./erase-files";
import { fullPath, mayLookIn, readEvidenceFile } from "./evidence-files";
import { filesIn } from "./files";
import { checkFolder, checkSource, checkVault, makeVault } from "./folders";
import type { Home } from "./home";
import { backupState, ledgerFiles } from "./keeping/backup-state";
import { sideFilesBeside } from "./keeping/side-files";
import { SCRIPT, VERSION } from "./root";
import { shelfIn } from "./shelf";

export interface OwnedHost extends Host {
  /** The vault that the settings last named. */
  openVault(): OpenVault | undefined;
  close(): Promise<unknown>;
}

export function createHost(
  home: Home,
  origin: () => string,
  events: IndexEvents,
  jobs: Jobs,
  sleptThrough: Host["sleptThrough"],
): OwnedHost {
  let open: OpenVault | undefined;
  let closing: Promise<unknown> = Promise.resolve();
  let closed = false;
  const closeVault = () => {
    closing = open?.close() ?? closing;
    open = undefined;
    return closing;
  };
  const cardIndex = lazyCache(home.cardIndex, CARD_INDEX_SCHEMA);

  return {
    version: VERSION,
    origin,
    command: [process.execPath, SCRIPT],
    vaultFor({ vaultPath, linkTargets }) {
      const place = vaultPath === null || closed ? undefined : { root: vaultPath, linkTargets };
      if (!same(place, open?.place)) {
        const previous = closeVault();
        open = place && openVault({ file: home.index, place }, events, previous);
      }
      return open?.vault;
    },
    openVault: () => open,
    checkVault: (folder) => checkVault(home, folder),
    checkFolder,
    makeVault: (folder) => makeVault(home, folder),
    edits: shelfIn(home.outbox),
    texts: shelfIn(home.texts),
    fixtures: shelfIn(home.fixtures, ".json"),
    ownSkills: () => readSkills(home.skills),
    checkSource: (...source) => checkSource(home, ...source),
    cardIndex,
    eraseInHome: (text, { preview }) =>
      sum(
        [home, ...ledgerFiles(home).allBackups().map(sideFilesBeside)].map((place) =>
          eraseInHome(place, text, preview),
        ),
      ),
    backups: () => [
      ...ledgerFiles(home)
        .allBackups()
        .flatMap(backupsIn)
        .map((backup) => backup.path),
      ...filesIn(home.setAside).filter((file) => file.endsWith(".db")),
    ],
    sleptThrough,
    lastVerifiedRestoreAt: () => backupState(home).restoreVerifiedAt ?? null,
    jobs,
    copies: copiesIn(home.evidence),
    fullPath,
    mayLookIn: (folders, file) => mayLookIn(home, folders, file),
    readFile: readEvidenceFile,
    findCommit,
    close() {
      closed = true;
      cardIndex.close();
      return closeVault();
    },
  };
}
