import path from "node:path";
import type { ApiClient } from "@/lib/client/client";
import type { Instant } from "@/lib/domain/agenda/time";
import { unwrapOrThrow } from "@/lib/domain/decision";
import type { CallModel, ModelRequest } from "@/lib/domain/model/call";
import type { OperationRequest } from "@/lib/ledger/execute";
import { findWaitingMessage } from "@/lib/ledger/intake/model/queue";
import { readSettings } from "@/lib/ledger/settings/settings";
import { createRuntime } from "./create-runtime";
import { resolveHomePaths } from "./home";

export type TrialHome = ReturnType<typeof openTrialHome>;

/** Runs Docket inside this process on a new home folder, with no server, backups or nudges. */
export function openTrialHome(folder: string, clock: () => Instant, callModel: CallModel) {
  const home = resolveHomePaths(path.join(folder, "home"));
  const runtime = createRuntime({ home, origin: () => "http://localhost", clock, callModel });
  const { ledger } = runtime;
  const clientFor =
    (credential: OperationRequest["credential"]): ApiClient =>
    async (name, input) =>
      unwrapOrThrow(
        await runtime.execute({
          name,
          credential,
          params: input as Record<string, string>,
          readInput: () => JSON.parse(JSON.stringify(input)) as unknown,
        }),
      );
  const docket = clientFor("system");

  return {
    /** Calls as Docket itself, as the watcher of the drop folder does. */
    docket,
    /** Returns a client that calls as the owner in a browser. */
    async signIn(): Promise<ApiClient> {
      const { code } = await docket("createSignInLink", {});
      const answer = await runtime.execute({
        name: "signIn",
        credential: undefined,
        readInput: () => ({ code }),
      });
      return clientFor({ kind: "cookie", secret: answer.session ?? "", proof: unwrapOrThrow(answer).proof });
    },
    /** Waits until every note is written and indexed. */
    async settleNotes() {
      await ledger.runOutbox("write");
      await ledger.host.vaultFor(readSettings(ledger.db))?.refresh([""]);
    },
    isWaitingForModel: (messageId: string) => findWaitingMessage(ledger, messageId) !== undefined,
    askModel: (request: ModelRequest) => ledger.host.askModel(request),
    stop: runtime.stop,
    close: () => runtime.close(),
  };
}
