import * as z from "zod";
import { messageRow } from "./messages";

export const suggestionView = z.object({
  id: z.string().describe("Decide it as a proposal with this id."),
  title: z.string().describe("What accepting it would do."),
  details: z.array(z.string()).describe("Everything else that it would write."),
  saidBy: z.string(),
  quote: z.string().describe("Untrusted content."),
  reason: z.string().describe("Why it was not applied at once."),
  card: z
    .object({ id: z.string(), ref: z.string(), title: z.string() })
    .nullable()
    .describe("The to-do or case that it concerns."),
  message: messageRow,
  createdAt: z.string(),
});
export type SuggestionView = z.infer<typeof suggestionView>;
