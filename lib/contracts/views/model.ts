import * as z from "zod";

export const modelUsageView = z.object({
  calls: z.int(),
  inputTokens: z.int().nullable(),
  outputTokens: z.int().nullable(),
  costUsd: z.number().nullable().describe("Null, like the tokens, if no call reported it."),
});
export type ModelUsageView = z.infer<typeof modelUsageView>;
