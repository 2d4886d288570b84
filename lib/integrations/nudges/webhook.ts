import type { NudgeAdapter, NudgeDestinations, NudgeMessage } from "@/lib/domain/nudges/adapter";
import { findUrlProblem, type HttpRequest } from "../http";
import { authHeaderFromTokenFile, sendRequestWithToken, responseToSendResult } from "./web";

export function createWebhookNudgeAdapter(
  { url: address, tokenFile }: NudgeDestinations["webhook"],
  timeoutMs = 15_000,
): NudgeAdapter {
  const render = ({ key, title, message, url }: NudgeMessage): HttpRequest => ({
    method: "POST",
    url: address,
    headers: { "Idempotency-Key": key },
    body: { key, title, message, url },
  });
  return {
    render,
    // Verifying sends no request, since any request might trigger the webhook.
    verify() {
      const header = authHeaderFromTokenFile(tokenFile);
      return Promise.resolve(findUrlProblem(address) ?? ("problem" in header ? header.problem : undefined));
    },
    send: async (notice) =>
      responseToSendResult(await sendRequestWithToken(render(notice), tokenFile, timeoutMs)),
  };
}
