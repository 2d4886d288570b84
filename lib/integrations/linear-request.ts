import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { fail, refuse } from "@/lib/domain/decision";
import { clip } from "@/lib/domain/text";
import { exchange, isToken, type Answer } from "./http";
import { parseAs } from "./json";

export interface Access {
  endpoint: string;
  key: string;
  /** For each request. */
  timeoutMs: number;
}

/** Throws a refusal for anything but a whole answer of that shape. */
export type Ask = <T>(query: string, variables: Record<string, unknown>, shape: z.ZodType<T>) => Promise<T>;

const RETRIES = 2;
const LONGEST_WAIT_SECONDS = 5;
const CHECK_KEY = "Make a personal API key in Linear's settings, with read access to the team.";
const CHECK_ENDPOINT = "Check the endpoint in Docket's settings, or try again later.";

const Envelope = z.object({
  data: z.unknown().optional(),
  errors: z
    .array(
      z.object({ message: z.string().nullish(), extensions: z.record(z.string(), z.unknown()).nullish() }),
    )
    .nullish(),
});
type Envelope = z.infer<typeof Envelope>;

export function asker({ endpoint, key, timeoutMs }: Access): Ask {
  if (!isToken(key))
    fail(refuse("unauthenticated", "The Linear key is empty, or is not one line.", CHECK_KEY));

  return async (query, variables, shape) => {
    for (let retries = 0; ; retries++) {
      const answer = await exchange(
        { method: "POST", url: endpoint, headers: { Authorization: key }, body: { query, variables } },
        timeoutMs,
      );
      if ("problem" in answer) unavailable(answer.problem);
      const envelope = parseAs(Envelope, answer.text);
      if (answer.status !== 429 && !hasCode(envelope, "RATELIMITED"))
        return shaped(shape, dataIn(answer, envelope, key));

      const seconds = answer.retryAfterSeconds ?? 2 ** retries / 2;
      if (retries === RETRIES || seconds > LONGEST_WAIT_SECONDS)
        fail(
          refuse(
            "rate_limited",
            "Linear is throttling this key: its rate limit is used up.",
            "Try again later.",
          ),
        );
      await sleep(seconds * 1000);
    }
  };
}

export function unavailable(detail: string): never {
  return fail(refuse("job_failed", detail, CHECK_ENDPOINT));
}

function hasCode(envelope: Envelope | undefined, code: string): boolean {
  return envelope?.errors?.some((error) => error.extensions?.code === code) ?? false;
}

function dataIn({ status, text }: Answer, envelope: Envelope | undefined, key: string): unknown {
  if (status >= 300 && status < 400)
    unavailable(`Linear answered with a redirect (${status}), which is not followed.`);
  if (status === 401 || hasCode(envelope, "AUTHENTICATION_ERROR"))
    fail(refuse("unauthenticated", "Linear did not accept the key.", CHECK_KEY));
  // Data that comes with errors has holes in it.
  const [error] = envelope?.errors ?? [];
  if (error) {
    const said = (error.message ?? "it gave no reason").replaceAll(key, "[key]");
    unavailable(`Linear answered with an error: ${clip(said, 200)}`);
  }
  if (status !== 200) unavailable(`Linear answered with HTTP ${status}.`);
  if (text === undefined) unavailable("Linear's answer broke off or timed out.");
  if (!envelope) unavailable("Linear's answer is not JSON in GraphQL's form.");
  return envelope.data;
}

function shaped<T>(shape: z.ZodType<T>, data: unknown): T {
  const parsed = shape.safeParse(data);
  if (parsed.success) return parsed.data;
  return unavailable(`Linear's answer lacks ${["data", ...(parsed.error.issues[0]?.path ?? [])].join(".")}.`);
}
