import { z } from "zod";
import { CHECK_STATES, EXPORT_FORMS } from "@/lib/domain/keeping/state";
import { line, nothing, page, paging } from "../fields";
import { operation, OWNER_ONLY } from "../operation";

const backupsView = page(z.object({ path: z.string(), at: z.string(), bytes: z.int() })).extend({
  folder: z.string(),
  problem: z.string().nullable().describe("Why the last attempt failed."),
  alarm: z.string().nullable().describe("Set if the ledger is damaged, or its history is not whole."),
  drill: z.object({ at: z.string(), problem: z.string().nullable() }).nullable(),
});

export const listBackups = operation({
  description: "List the backups, the newest first, and how the last backup and restore drill went.",
  method: "GET",
  path: "/backups",
  roles: OWNER_ONLY,
  input: z.strictObject(paging),
  output: backupsView,
});

export const takeBackup = operation({
  description: "Take a backup now, and verify it.",
  method: "POST",
  path: "/backups",
  creates: true,
  roles: OWNER_ONLY,
  input: nothing,
  output: z.object({ path: z.string() }),
});

export const runDoctor = operation({
  description: "Check the set-up, and do a restore drill.",
  method: "POST",
  path: "/doctor-runs",
  roles: OWNER_ONLY,
  input: nothing,
  output: z.object({
    ok: z.boolean(),
    checks: z.array(
      z.object({
        name: z.string(),
        state: z.enum(CHECK_STATES),
        detail: z.string(),
        fix: z.string().nullable(),
      }),
    ),
  }),
});

export const exportLedger = operation({
  description: "Write an export on the machine that Docket runs on. Markdown takes a new or empty folder.",
  method: "POST",
  path: "/exports",
  creates: true,
  roles: OWNER_ONLY,
  input: z.strictObject({ path: line, form: z.enum(EXPORT_FORMS).default("full") }),
  output: z.object({ path: z.string(), records: z.int() }),
});
