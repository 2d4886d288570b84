import * as z from "zod";
import { IMPORT_STATUSES } from "@/lib/domain/imports/record";
import { PRIORITIES } from "@/lib/domain/work/card";

const remarks = z.array(z.object({ source: z.string(), reason: z.string() }));

export const importReport = z.object({
  found: z.int().describe("Those imported and those skipped."),
  imported: z.int().describe("In a preview, how many would be."),
  skipped: remarks,
  doubts: remarks.describe("What could not be carried over from records that are imported."),
  damage: z.string().nullable().describe("Set if part of the file is broken."),
  digest: z
    .string()
    .describe("Stands for every card that would be made. Give it as `expectedDigest` to import."),
  statuses: z.partialRecord(z.enum(IMPORT_STATUSES), z.int()),
  sample: z
    .array(
      z.object({
        source: z.string(),
        title: z.string(),
        status: z.enum(IMPORT_STATUSES),
        priority: z.enum(PRIORITIES),
        dueOn: z.string().nullable(),
      }),
    )
    .describe("The first 200 cards."),
});
export type ImportReport = z.infer<typeof importReport>;

export const importProgress = z.object({
  batchId: z.string().nullable().describe("Null if there was nothing to import."),
  left: z.int().describe("Continue the import until this is 0."),
});
export type ImportProgress = z.infer<typeof importProgress>;
