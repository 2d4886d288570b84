import { z } from "zod";
import { CATCH_UP_GROUPS } from "@/lib/domain/agenda/catch-up";
import { WEEKDAYS } from "@/lib/domain/agenda/days";
import { isTimeZone } from "@/lib/domain/agenda/time";
import { RISKS } from "@/lib/domain/authority/effects";
import { SENSITIVITIES } from "@/lib/domain/authority/sensitivity";
import { FOLDER_ROLES } from "@/lib/domain/notes/layout";
import { INTAKE_CHANNELS } from "@/lib/domain/routing/item";
import { line, name, nothing, packetBytes, seconds, setOf, vaultFile } from "../fields";
import { EVERY_ROLE, operation, OWNER_ONLY } from "../operation";

const settings = z.strictObject({
  timeZone: name.refine(isTimeZone, "is not a time zone, such as Europe/Lisbon"),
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
