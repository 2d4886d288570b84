import * as z from "zod";
import { MIN_ERASABLE_LENGTH } from "@/lib/domain/history/erasure";
import { nonEmptyTextField, shortTextField } from "../fields";
import { OWNER_ONLY, defineOperation } from "../operation";
import { erasureView } from "../views/auth";

export const eraseText = defineOperation("POST", "/erasures", {
  description: "Replace a secret with a tombstone wherever Docket has stored it. This cannot be undone.",
  roles: OWNER_ONLY,
  notByKey: true,
  mayHoldSecret: "text",
  input: z.strictObject({
    text: nonEmptyTextField().min(MIN_ERASABLE_LENGTH, `must be at least ${MIN_ERASABLE_LENGTH} characters`),
    reason: shortTextField.optional(),
    preview: z.boolean().default(false).describe("Only says where it is."),
  }),
  output: erasureView,
});
