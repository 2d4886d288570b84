import type { FreeHours } from "./agenda/capacity";
import type { CatchUpGroup } from "./agenda/catch-up";
import type { Clock } from "./agenda/clock";
import type { Weekday } from "./agenda/days";
import { DAY, HOUR, MINUTE } from "./agenda/time";
import type { OwnEffects } from "./authority/effects";
import type { FolderRules } from "./authority/sight";
import type { LinearSource } from "./guardrails/source";
import type { Folders } from "./notes/layout";
import type { AdapterSettings } from "./nudges/adapter";
import { NUDGE_KINDS, type NudgeKind, type QuietHours } from "./nudges/nudge";
import type { IntakeChannel } from "./routing/item";
import { pick } from "./values";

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
  autoSync: boolean;
  /** The owner's, who is no correspondent and no other attendee. */
  ownAddresses: string[];
  /** A name, and the path of the note that it means. */
  aliases: Record<string, string>;
  channelDomains: Partial<Record<IntakeChannel, string>>;
  dropFolder: string | null;
  voiceDatabase: string | null;
  watchVoice: boolean;
  /** So many corrections in 20 items, or fewer, is good enough. */
  correctionBar: number;
  agentsPaused: boolean;
  ownEffects: OwnEffects;
  folderRules: FolderRules;
  contexts: string[];
  catchUpOrder: CatchUpGroup[];
  reviewDay: Weekday | null;
  /** Off, a week has no focus, budgets or snapshot. */
  weekPlans: boolean;
  weeksToVault: boolean;
  capacity: boolean;
  freeHours: FreeHours;
  /** How often the server runs the guardrails. Null leaves that to a scheduler, or to the owner. */
  guardSeconds: number | null;
  handoffSeconds: number;
  stalledDays: number;
  backupOverdueDays: number;
  refusalsADay: number;
  routingPrefix: string;
  /** A board's file, or Hermes' own folder. */
  hermes: string | null;
  linear: LinearSource | null;
  adapters: AdapterSettings;
  nudgeKinds: NudgeKind[];
  quietHours: QuietHours | null;
  morningAt: Clock;
  /** Null is the home folder's own. */
  backupFolder: string | null;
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
  autoSync: true,
  ownAddresses: [],
  aliases: {},
  channelDomains: {},
  dropFolder: null,
  voiceDatabase: null,
  watchVoice: false,
  correctionBar: 2,
  agentsPaused: false,
  ownEffects: {},
  folderRules: {},
  contexts: ["home", "phone", "errands"],
  catchUpOrder: [],
  reviewDay: null,
  weekPlans: true,
  weeksToVault: false,
  capacity: false,
  freeHours: {},
  guardSeconds: 5 * MINUTE,
  handoffSeconds: DAY,
  stalledDays: 14,
  backupOverdueDays: 2,
  refusalsADay: 5,
  routingPrefix: "agent:",
  hermes: null,
  linear: null,
  adapters: {},
  nudgeKinds: [...NUDGE_KINDS],
  quietHours: null,
  morningAt: "08:00",
  backupFolder: null,
};

/** A new setting is the owner's alone until it is listed here. */
const SHARED: (keyof Settings)[] = [
  "timeZone",
  "vaultPath",
  "vaultFolders",
  "linkTargets",
  "knowledgeOnly",
  "evidenceFolders",
  "packetBytes",
  "domains",
  "leaseSeconds",
  "staleSeconds",
  "runCapSeconds",
  "writesPerMinute",
  "autoSync",
  "ownAddresses",
  "channelDomains",
  "dropFolder",
  "voiceDatabase",
  "watchVoice",
  "correctionBar",
  "agentsPaused",
  "ownEffects",
  "contexts",
  "catchUpOrder",
  "reviewDay",
  "weekPlans",
  "weeksToVault",
  "capacity",
  "freeHours",
  "guardSeconds",
  "handoffSeconds",
  "stalledDays",
  "backupOverdueDays",
  "refusalsADay",
  "routingPrefix",
  "nudgeKinds",
  "quietHours",
  "morningAt",
];

/** What anybody but the owner reads: defaults stand in for the rest. */
export function sharedSettings(settings: Settings): Settings {
  return { ...DEFAULT_SETTINGS, ...pick(settings, SHARED) };
}
