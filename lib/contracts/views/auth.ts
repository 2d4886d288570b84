import * as z from "zod";
import { ROLES } from "@/lib/domain/auth/actor";
import { RISK_LEVELS } from "@/lib/domain/effects/effects";
import { SENSITIVITIES } from "@/lib/domain/grants/sensitivity";
import { REFUSAL_CODES } from "@/lib/domain/decision";
import { cardName } from "./cards";
import { who } from "./people";

const names = z.array(z.string());

export const revocationView = z.object({
  id: z.string(),
  grantId: z.string(),
  reason: z.string(),
  createdBy: who,
  createdAt: z.string(),
});

export const grantView = z.object({
  id: z.string(),
  holderId: z.string(),
  holder: who,
  parentId: z.string().nullable().describe("Null if the owner gave it directly."),
  role: z.enum(ROLES).nullable().describe("Set if it is a role's ready-made grant."),
  actions: names,
  targets: z
    .object({ domains: names, cases: names, tasks: names, folders: names })
    .partial()
    .describe("Without domains, cases and tasks it is for every card; without folders, for every note."),
  cards: z.array(cardName).describe("The cases and tasks among its targets."),
  fields: names.nullable(),
  maxRisk: z.enum(RISK_LEVELS),
  maxSensitivity: z.enum(SENSITIVITIES),
  expiresAt: z.string().nullable(),
  depth: z.int(),
  standing: z.object({ effect: z.string(), target: z.string() }).nullable(),
  createdBy: who,
  createdAt: z.string(),
  state: z.enum(["live", "expired", "revoked"]),
  revokedAt: z.string().nullable(),
  revocation: revocationView.nullable().describe("Its own, or that of a grant that it came from."),
});
export type GrantView = z.infer<typeof grantView>;

export const refusalView = z.object({
  id: z.int(),
  actor: who.nullable().describe("Null where the credential was not valid."),
  operation: z.string(),
  code: z.enum(REFUSAL_CODES),
  detail: z.string(),
  times: z.int(),
  firstAt: z.string(),
  at: z.string(),
});

export const passkeyView = z.object({
  id: z.string(),
  label: z.string(),
  person: who,
  state: z.enum(["live", "ending", "removed", "lost"]).describe("One that is ending has been reported lost."),
  createdAt: z.string(),
  lastUsedAt: z.string().nullable(),
  endsAt: z.string().nullable(),
});
export type PasskeyView = z.infer<typeof passkeyView>;

export const erasureView = z.object({
  erased: z.boolean().describe("False for a preview, and where there was nothing to erase."),
  records: z.int().describe("Rows of the ledger that hold it, events included."),
  cards: z.array(cardName).describe("Up to 200 cards that hold it, or whose history does."),
  files: z.int().describe("Copies of evidence and of notes, in the home folder or beside backups."),
  notes: z.int().describe("Source notes that Docket wrote, and that hold it."),
  backups: z.int().describe("Backups that hold it, and ledgers that a restore set aside."),
  remaining: names.describe(
    "Where it stays, in words: your own notes, names, and what could not be reached.",
  ),
});
export type ErasureView = z.infer<typeof erasureView>;
