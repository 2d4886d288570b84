import type { Adapter, Destinations, Notice } from "@/lib/domain/nudges/adapter";
import { addressProblem, type Call } from "../http";
import { authorisation, callWithToken, sendingOf } from "./web";

export function webhookAdapter(
  { url: address, tokenFile }: Destinations["webhook"],
  timeoutMs = 15_000,
): Adapter {
  const render = ({ key, title, message, url }: Notice): Call => ({
    method: "POST",
    url: address,
    headers: { "Idempotency-Key": key },
    body: { key, title, message, url },
  });
  return {
    render,
    // It calls nothing, since any request might set a webhook off.
    verify() {
      const header = authorisation(tokenFile);
      return Promise.resolve(addressProblem(address) ?? ("problem" in header ? header.problem : undefined));
    },
    send: async (notice) => sendingOf(await callWithToken(render(notice), tokenFile, timeoutMs)),
  };
}
