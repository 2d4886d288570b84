import { parentFolderOf, isInFolder } from "./resolve";

export const VAULT_FOLDER_ROLES = [
  "inbox",
  "drafts",
  "projects",
  "areas",
  "people",
  "sources",
  "resources",
  "weeks",
  "archive",
] as const;
export type VaultFolderLayout = Record<(typeof VAULT_FOLDER_ROLES)[number], string>;

export const NOTE_TYPES_FOLDER = "_system/types";

export const AGENT_INSTRUCTIONS_FILE = "AGENTS.md";

/** Whether a file configures the vault itself (`AGENTS.md`, or anything in `_system`) instead of holding content. */
export function isVaultSystemFile(path: string): boolean {
  return path === AGENT_INSTRUCTIONS_FILE || isInFolder(path, parentFolderOf(NOTE_TYPES_FOLDER));
}

export const DEFAULT_VAULT_FOLDERS: VaultFolderLayout = {
  inbox: "Inbox",
  drafts: "Inbox/Drafts",
  projects: "Projects",
  areas: "Areas",
  people: "People",
  sources: "Conversations",
  resources: "Resources",
  weeks: "Weeks",
  archive: "Archive",
};

const WIKI_FOLDERS: VaultFolderLayout = {
  inbox: "inbox",
  drafts: "inbox/drafts",
  projects: "entities",
  areas: "entities",
  people: "entities",
  sources: "sources",
  resources: "concepts",
  weeks: "weeks",
  archive: "archive",
};

/**
 * Returns the folder for each role. The owner's choices come first. The rest follow the layout detected from the
 * vault's top-level folders, in those folders' own capitalisation.
 */
export function resolveVaultFolders(top: string[], chosen: Partial<VaultFolderLayout>): VaultFolderLayout {
  const spelled = (name: string) => top.find((folder) => folder.toLowerCase() === name.toLowerCase());
  const layout =
    ["entities", "concepts", "sources"].filter(spelled).length >= 2 ? WIKI_FOLDERS : DEFAULT_VAULT_FOLDERS;
  const found = VAULT_FOLDER_ROLES.map((role) => [
    role,
    chosen[role] ?? layout[role].replace(/^[^/]+/, (name) => spelled(name) ?? name),
  ]);
  return Object.fromEntries(found) as VaultFolderLayout;
}
