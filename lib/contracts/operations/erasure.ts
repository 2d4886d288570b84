import { z } from "zod";
import { filled, line } from "../fields";
import { OWNER_ONLY, operation } from "../operation";
import { erasureView } from "../views/authority";

/** Anything shorter would be found in innocent words. */
const SHORTEST = 6;

export const eraseText = operation({
  description: "Replace a secret with a tombstone wherever Docket has stored it. This cannot be undone.",
  method: "POST",
  path: "/erasures",
  roles: OWNER_ONLY,
  notByKey: true,
  mayHoldSecret: "text",
  input: z.strictObject({
    text: filled().min(SHORTEST, `must be at least ${SHORTEST} characters`),
    reason: line.optional(),
    preview: z.boolean().default(false).describe("Only says where it is."),
  }),
  output: erasureView,
});
