import * as z from "zod";
import { findClaude } from "@/lib/integrations/models/check";
import type { CommandHandler, QueryHandler } from "../context";
import { modelUsageToday } from "./usage";

export const getModelStatus: QueryHandler<"getModelStatus"> = (ctx) => ({
  claudeFound: findClaude() !== undefined,
  today: modelUsageToday(ctx),
});

export const saveModelKey: CommandHandler<"saveModelKey"> = {
  run: ({ host, settings }, { key }) => ({ keyFile: host.saveModelKey(key, settings) }),
};

export const testModel: QueryHandler<"testModel"> = async ({ host }) => {
  const answer = z.object({ sum: z.number() });
  const result = await host.askModel({
    purpose: "test",
    system: "This is a test of the connection.",
    prompt: "What is the sum of 19 and 23?",
    schema: z.toJSONSchema(answer),
  });
  if (!result.ok) return { cause: result.cause, message: result.message };
  return answer.safeParse(result.answer).data?.sum === 42
    ? { cause: null, message: "The model works." }
    : {
        cause: "nonsense",
        message: "The model was reached, but did not give the right answer to a simple sum.",
      };
};
