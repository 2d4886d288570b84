import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { throwRefusal, refuse } from "@/lib/domain/decision";
import { truncateToBytes } from "@/lib/domain/text";
import { sendHttpRequest, isValidHeaderValue, type HttpResponse } from "./http";
import { parseJson } from "./json";

/** Runs a GraphQL query against Linear. Throws a refusal unless the response is complete and matches the schema. */
export type LinearClient = <T>(
  query: string,
  variables: Record<string, unknown>,
  shape: z.ZodType<T>,
) => Promise<T>;

const MAX_RETRIES = 2;
const MAX_WAIT_SECONDS = 5;
const THROTTLED = "Linear is throttling this key: its rate limit is used up.";
const KEY_HINT = "Make a personal API key in Linear's settings, with read access to the team.";
const ENDPOINT_HINT = "Check the endpoint in Docket's settings, or try again later.";

const Envelope = z.object({
  data: z.unknown().optional(),
  errors: z
    .array(
      z.object({ message: z.string().nullish(), extensions: z.record(z.string(), z.unknown()).nullish() }),
    )
    .nullish(),
});
type Envelope = z.infer<typeof Envelope>;

export function createLinearClient(endpoint: string, key: string, timeoutMs: number): LinearClient {
  if (!isValidHeaderValue(key))
    throwRefusal(refuse("unauthenticated", "The Linear key is empty, or is not one line.", KEY_HINT));

  return async (query, variables, shape) => {
    for (let retries = 0; ; retries++) {
      const answer = await sendHttpRequest(
        { method: "POST", url: endpoint, headers: { Authorization: key }, body: { query, variables } },
        timeoutMs,
      );
      if ("problem" in answer) throwUnavailable(answer.problem);
      const envelope = parseJson(Envelope, answer.text);
      if (answer.status !== 429 && !hasErrorCode(envelope, "RATELIMITED"))
        return parseData(shape, extractData(answer, envelope, key));

      const seconds = answer.retryAfterSeconds ?? 2 ** retries / 2;
      if (retries === MAX_RETRIES || seconds > MAX_WAIT_SECONDS)
        throwRefusal(refuse("rate_limited", THROTTLED, "Try again later."));
      await sleep(seconds * 1000);
    }
  };
}

export function throwUnavailable(detail: string): never {
  return throwRefusal(refuse("job_failed", detail, ENDPOINT_HINT));
}

function hasErrorCode(envelope: Envelope | undefined, code: string): boolean {
  return envelope?.errors?.some((error) => error.extensions?.code === code) ?? false;
}

function extractData({ status, text }: HttpResponse, envelope: Envelope | undefined, key: string): unknown {
  if (status >= 300 && status < 400)
    throwUnavailable(`Linear answered with a redirect (${status}), which is not followed.`);
  if (status === 401 || hasErrorCode(envelope, "AUTHENTICATION_ERROR"))
    throwRefusal(refuse("unauthenticated", "Linear did not accept the key.", KEY_HINT));
  // GraphQL can return partial data alongside errors, so any error fails the whole request.
  const [error] = envelope?.errors ?? [];
  if (error) {
    const message = (error.message ?? "it gave no reason").replaceAll(key, "[key]");
    throwUnavailable(`Linear answered with an error: ${truncateToBytes(message, 200)}`);
  }
  if (status !== 200) throwUnavailable(`Linear answered with HTTP ${status}.`);
  if (text === undefined) throwUnavailable("Linear's answer broke off or timed out.");
  if (!envelope) throwUnavailable("Linear's answer is not JSON in GraphQL's form.");
  return envelope.data;
}

function parseData<T>(shape: z.ZodType<T>, data: unknown): T {
  const parsed = shape.safeParse(data);
  if (parsed.success) return parsed.data;
  return throwUnavailable(
    `Linear's answer lacks ${["data", ...(parsed.error.issues[0]?.path ?? [])].join(".")}.`,
  );
}
