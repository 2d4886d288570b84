import { addDays, secondsBetween, startOfDay } from "@/lib/domain/agenda/time";
import { SYSTEM_ACTOR } from "@/lib/domain/auth/actor";
import {
  type CallModel,
  type ModelFailure,
  modelFailure,
  type ModelPrompt,
  type ModelResult,
} from "@/lib/domain/model/call";
import type { ModelSetting } from "@/lib/domain/model/setting";
import { maskSecrets } from "@/lib/domain/secrets";
import { formatCount, truncateToBytes } from "@/lib/domain/text";
import type { LedgerHost, ReadContext } from "@/lib/ledger/context";
import { newId } from "@/lib/ledger/ids";
import { createReadContext, type Ledger } from "@/lib/ledger/ledger";
import { modelRequestRows, modelUsageToday } from "@/lib/ledger/model/usage";
import { writeAsSystem } from "@/lib/ledger/write";

const MAX_MESSAGE_BYTES = 400;
const STOPPED = modelFailure("stopped", "Docket stopped before the model had answered.");

export function createModelAsker(
  ledger: Ledger,
  callModel: CallModel,
  until: AbortSignal,
): LedgerHost["askModel"] {
  const isStopping = () => until.aborted;

  async function callInTime(model: ModelSetting, prompt: ModelPrompt): Promise<ModelResult> {
    const call = new AbortController();
    const abort = () => call.abort();
    const timer = setTimeout(abort, 1000 * model.timeoutSeconds);
    until.addEventListener("abort", abort);
    const result = await callModel(model, prompt, call.signal).catch((error: unknown) =>
      modelFailure("down", `The model could not be called: ${(error as Error).message}`),
    );
    clearTimeout(timer);
    until.removeEventListener("abort", abort);

    if (result.ok) return result;
    if (call.signal.aborted)
      return modelFailure(
        "slow",
        `The model did not answer within ${formatCount(model.timeoutSeconds, "second")}.`,
      );
    // The message may quote a server or a program, which can say anything.
    const message = maskSecrets(result.message).replace(/[\s\p{Cc}]+/gu, " ");
    return { ...result, message: truncateToBytes(message, MAX_MESSAGE_BYTES) };
  }

  return async ({ purpose, messageId, system, prompt, schema }) => {
    if (isStopping()) return STOPPED;
    const ctx = createReadContext(ledger, SYSTEM_ACTOR, ledger.clock());
    const { model } = ctx.settings;
    if (!model) return modelFailure("off", "No model has been chosen.");
    if (modelUsageToday(ctx).calls >= model.dailyCalls) return overLimit(ctx, model);

    // The call is counted before it is made, so that neither a crash nor calls side by side can pass the limit.
    const id = newId("ask", ctx.now);
    writeAsSystem(ledger, ({ db, now }) =>
      modelRequestRows.insert(db, { id, createdAt: now, purpose, messageId }),
    );
    const result = await callInTime(model, { system, prompt, schema });
    if (isStopping()) return STOPPED;
    const outcome = result.ok ? "answered" : result.cause;
    ctx.tryWrite(() => modelRequestRows.update(ctx.db, id, { outcome, ...result.usage }));
    return result;
  };
}

function overLimit({ settings, today, now }: ReadContext, { dailyCalls }: ModelSetting): ModelFailure {
  return {
    ...modelFailure(
      "over_limit",
      `Today's limit of ${formatCount(dailyCalls, "call")} to the model is used up.`,
    ),
    retryAfterSeconds: Math.ceil(secondsBetween(now, startOfDay(settings.timeZone, addDays(today, 1)))),
  };
}
