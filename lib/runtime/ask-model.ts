import { type CallModel, modelFailure } from "@/lib/domain/model/call";
import type { LedgerHost } from "@/lib/ledger/context";
import type { Ledger } from "@/lib/ledger/ledger";
import { readSettings } from "@/lib/ledger/settings/settings";

export function createModelAsker(
  ledger: Ledger,
  callModel: CallModel,
  until: AbortSignal,
): LedgerHost["askModel"] {
  const stopped = modelFailure("stopped", "Docket stopped before the model had answered.");
  return async ({ system, prompt, schema }) => {
    if (!ledger.db.$client.open) return stopped;
    const { model } = readSettings(ledger.db);
    if (!model) return modelFailure("off", "No model has been chosen.");
    const timeout = AbortSignal.timeout(1000 * model.timeoutSeconds);
    const result = await callModel(model, { system, prompt, schema }, AbortSignal.any([until, timeout]));
    if (until.aborted) return stopped;
    return !result.ok && timeout.aborted
      ? modelFailure("slow", `The model did not answer within ${model.timeoutSeconds} seconds.`)
      : result;
  };
}
