import { z } from "zod";
import { CATCH_UP_GROUPS } from "@/lib/domain/agenda/catch-up";
import { WEEKDAYS } from "@/lib/domain/agenda/days";
import { isTimeZone } from "@/lib/domain/agenda/time";
import { RISKS } from "@/lib/domain/authority/effects";
import { SENSITIVITIES } from "@/lib/domain/authority/sensitivity";
import { LINEAR_ENDPOINT } from "@/lib/domain/guardrails/source";
import { FOLDER_ROLES } from "@/lib/domain/notes/layout";
import { NUDGE_KINDS } from "@/lib/domain/nudges/nudge";
import { INTAKE_CHANNELS } from "@/lib/domain/routing/item";
import { line, listOf, name, nothing, packetBytes, seconds, setOf, vaultFile } from "../fields";
import { EVERY_ROLE, operation, OWNER_ONLY } from "../operation";
import { clock } from "../time-inputs";

const address = line.refine(isWebAddress, "must be an http or https address, without a name or password");
const live = z.boolean().default(false).describe("Off, it is in dry run.");
const tokenFile = line.optional().describe("A file that holds a bearer token.");

const adapters = z.strictObject({
  desktop: z.strictObject({ live }).optional(),
  reminders: z.strictObject({ live, list: name }).optional(),
  ntfy: z
    .strictObject({
      live,
      server: address,
      topic: name.regex(/^[\w-]{1,64}$/, "takes up to 64 letters, digits, dashes and underscores"),
      tokenFile,
    })
    .optional(),
  webhook: z.strictObject({ live, url: address, tokenFile }).optional(),
  command: z
    .strictObject({ live, command: listOf(line).min(1).describe("The program, and then its arguments.") })
    .optional(),
});

function isWebAddress(typed: string): boolean {
  const url = URL.canParse(typed) ? new URL(typed) : undefined;
  return url !== undefined && /^https?:$/.test(url.protocol) && url.username + url.password === "";
}

const settings = z.strictObject({
  timeZone: name.refine(isTimeZone, "is not one that this machine knows; give a name such as Europe/Lisbon"),
  vaultPath: line.nullable(),
  vaultFolders: z.partialRecord(z.enum(FOLDER_ROLES), vaultFile),
  linkTargets: setOf(line),
  knowledgeOnly: z.boolean(),
  evidenceFolders: setOf(line),
  packetBytes,
  domains: setOf(name).min(1),
  leaseSeconds: seconds,
  staleSeconds: seconds,
  runCapSeconds: seconds,
  writesPerMinute: z.int().min(1),
  autoSync: z.boolean().describe("Off, each plan waits in the review queue as a proposal."),
  ownAddresses: setOf(line.toLowerCase().regex(/^\S+@\S+$/, "must be a mail address")),
  aliases: z
    .record(name, line)
    .describe("Further names for people, each with the path of the note. Only the owner is shown these."),
  channelDomains: z.partialRecord(z.enum(INTAKE_CHANNELS), name),
  dropFolder: line.nullable(),
  voiceDatabase: line.nullable().describe("OpenWhispr's transcriptions.db."),
  watchVoice: z.boolean().describe("Files each row that is added to that database."),
  correctionBar: z.int().min(0).max(20),
  agentsPaused: z.boolean().describe("Turning it on revokes every agent's claims."),
  ownEffects: z.record(name, z.enum(RISKS)).describe("Effects beyond the catalogue, with their risks."),
  folderRules: z
    .record(line, z.enum(SENSITIVITIES))
    .describe(
      "The least sensitivity of the files in each folder of the vault. Only the owner is shown these.",
    ),
  contexts: setOf(name),
  catchUpOrder: setOf(z.enum(CATCH_UP_GROUPS)).describe(
    "Groups that it leaves out follow in their usual order.",
  ),
  reviewDay: z.enum(WEEKDAYS).nullable(),
  weekPlans: z.boolean().describe("Off, a week has no focus, budgets or snapshot."),
  weeksToVault: z.boolean(),
  capacity: z.boolean(),
  freeHours: z.partialRecord(z.enum(WEEKDAYS), z.number().min(0).max(24)),
  guardSeconds: seconds
    .min(60)
    .nullable()
    .describe("How often the server runs the guardrails. Null is never."),
  handoffSeconds: seconds,
  stalledDays: z.int().min(1).max(366),
  backupOverdueDays: z.int().min(1).max(366),
  refusalsADay: z.int().min(1).describe("A participant that is refused so often is reported."),
  routingPrefix: name.describe("A label or tag that starts with this names a worker."),
  hermes: line.nullable().describe("Hermes' folder, or one kanban.db. Only the owner is shown it."),
  linear: z
    .strictObject({
      team: name
        .toUpperCase()
        .regex(/^[A-Z][A-Z\d]{0,9}$/, "must be the letters that the team's issues start with, such as ENG"),
      endpoint: address.default(LINEAR_ENDPOINT),
      keyFile: line.optional().describe("Without one, the key is taken from LINEAR_API_KEY."),
    })
    .nullable()
    .describe("Only the owner is shown it."),
  adapters: adapters.describe("Where nudges go. One that is left out is off. Only the owner is shown these."),
  nudgeKinds: setOf(z.enum(NUDGE_KINDS)),
  backupFolder: line.nullable().describe("Null is the home folder's own. Only the owner is shown it."),
  quietHours: z.strictObject({ from: clock, to: clock }).nullable(),
  morningAt: clock.describe("When the catch-up, deadlines and chase dates are nudged about."),
});

export const getHealth = operation({
  description: "Whether the server is up.",
  method: "GET",
  path: "/health",
  roles: "public",
  input: nothing,
  output: z.object({ status: z.literal("ok"), version: z.string() }),
});

export const getOpenApi = operation({
  description: "This API, as an OpenAPI 3.1 document.",
  method: "GET",
  path: "/openapi.json",
  roles: EVERY_ROLE,
  needsNoGrant: true,
  input: nothing,
  output: z.looseObject({ openapi: z.string() }),
});

export const getSettings = operation({
  description: "Read the settings.",
  method: "GET",
  path: "/settings",
  roles: EVERY_ROLE,
  needsNoGrant: true,
  input: nothing,
  output: settings,
});

export const updateSettings = operation({
  description: "Change the settings.",
  method: "PATCH",
  path: "/settings",
  roles: OWNER_ONLY,
  input: settings.partial(),
  output: settings,
});
