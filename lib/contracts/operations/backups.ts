import * as z from "zod";
import { SETUP_CHECK_STATES, BACKUP_ENCRYPTION_STATES, EXPORT_FORMATS } from "@/lib/domain/backups/state";
import { shortTextField, emptyInput, pageSchema, pagingInput } from "../fields";
import { defineOperation, OWNER_ONLY } from "../operation";

const backupsView = pageSchema(z.object({ path: z.string(), at: z.string(), bytes: z.int() })).extend({
  folder: z.string(),
  encryption: z
    .enum(BACKUP_ENCRYPTION_STATES)
    .describe("A folder outside the home is unconfirmed, and plain, until a copy of the key has been saved."),
  problem: z.string().nullable().describe("Why the last attempt failed."),
  alarm: z.string().nullable().describe("Set if the ledger is damaged, or its history is not whole."),
  drill: z.object({ at: z.string(), problem: z.string().nullable() }).nullable(),
});

export const listBackups = defineOperation("GET", "/backups", {
  description: "List the backups, the newest first, and how the last backup and restore drill went.",
  roles: OWNER_ONLY,
  input: pagingInput,
  output: backupsView,
});

export const takeBackup = defineOperation("POST", "/backups", {
  description: "Take a backup now, and verify it.",
  creates: true,
  roles: OWNER_ONLY,
  input: emptyInput,
  output: z.object({ path: z.string() }),
});

export const saveBackupKey = defineOperation("POST", "/backup-key-copies", {
  description:
    "Save a copy of the key for backups, on the machine that Docket runs on. From then on, those outside the home folder are encrypted.",
  creates: true,
  roles: OWNER_ONLY,
  input: z.strictObject({
    path: shortTextField,
    backupFolder: shortTextField.optional().describe("Chooses the folder for backups in the same step."),
  }),
  output: z.object({ path: z.string() }),
});

export const runDoctor = defineOperation("POST", "/doctor-runs", {
  description: "Check the set-up, and do a restore drill.",
  roles: OWNER_ONLY,
  input: emptyInput,
  output: z.object({
    ok: z.boolean(),
    checks: z.array(
      z.object({
        name: z.string(),
        state: z.enum(SETUP_CHECK_STATES),
        detail: z.string(),
        fix: z.string().nullable(),
      }),
    ),
  }),
});

export const exportLedger = defineOperation("POST", "/exports", {
  description: "Write an export on the machine that Docket runs on. Markdown takes a new or empty folder.",
  creates: true,
  roles: OWNER_ONLY,
  input: z.strictObject({
    path: shortTextField,
    form: z.enum(EXPORT_FORMATS).default("full"),
    replace: z.boolean().default(false).describe("Lets it take the place of an earlier export."),
  }),
  output: z.object({ path: z.string(), records: z.int() }),
});
