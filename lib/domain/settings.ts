import { HOUR, MINUTE } from "./agenda/time";
import type { OwnEffects } from "./authority/effects";
import type { FolderRules } from "./authority/sight";
import type { Folders } from "./notes/layout";

export interface Settings {
  timeZone: string;
  vaultPath: string | null;
  /** Where these differ from the layout that is recognised. */
  vaultFolders: Partial<Folders>;
  /** Folders outside the vault that its symbolic links may lead to. */
  linkTargets: string[];
  /** The check then reports open checkboxes that no card tracks. */
  knowledgeOnly: boolean;
  /** Where Docket may look for the files and commits that evidence names. */
  evidenceFolders: string[];
  packetBytes: number;
  /** The first is given to cards that name none. */
  domains: string[];
  leaseSeconds: number;
  staleSeconds: number;
  runCapSeconds: number;
  /** For each agent. */
  writesPerMinute: number;
  agentsPaused: boolean;
  ownEffects: OwnEffects;
  folderRules: FolderRules;
}

export const DEFAULT_SETTINGS: Settings = {
  timeZone: "UTC",
  vaultPath: null,
  vaultFolders: {},
  linkTargets: [],
  knowledgeOnly: false,
  evidenceFolders: [],
  packetBytes: 16_000,
  domains: ["work", "life"],
  leaseSeconds: 120 * MINUTE,
  staleSeconds: 20 * MINUTE,
  runCapSeconds: 8 * HOUR,
  writesPerMinute: 6000,
  agentsPaused: false,
  ownEffects: {},
  folderRules: {},
};
