import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import {
  APICallError,
  generateText,
  jsonSchema,
  type LanguageModelUsage,
  NoObjectGeneratedError,
  Output,
} from "ai";
import {
  type CallModel,
  MAX_ANSWER_BYTES,
  type ModelFailure,
  modelFailure,
  type ModelPrompt,
  type ModelResult,
} from "@/lib/domain/model/call";
import type { ModelSettingOf } from "@/lib/domain/model/setting";
import { tryParseJson } from "@/lib/domain/try";
import { parseRetryAfter } from "../http";
import { readKeyFile } from "../key-file";
import { toPortableSchema } from "./schema";
import { causeOfHttpStatus } from "./status";

type ApiSetting = ModelSettingOf<"anthropic" | "openai">;

const MAX_OUTPUT_TOKENS = 16_000;

export const callApi: CallModel<ApiSetting> = async (setting, { system, prompt, schema }, signal) => {
  const key = setting.keyFile === undefined ? undefined : readKeyFile(setting.keyFile, "key");
  if (typeof key === "object") return modelFailure("refused", key.problem);
  const portable = toPortableSchema(schema);
  try {
    const { text, usage } = await generateText({
      ...providerOptions(setting, key, portable),
      // Local servers hold the model to a schema without showing it, so its descriptions would be lost.
      system: `${system}\n\nAnswer with one JSON object that fits this schema, and nothing else:\n${JSON.stringify(portable)}`,
      prompt,
      maxRetries: 0,
      abortSignal: signal,
    });
    return readAnswer(text, usage);
  } catch (error) {
    if (NoObjectGeneratedError.isInstance(error)) return readAnswer(error.text ?? "", error.usage);
    return explainError(error, key);
  }
};

function providerOptions(setting: ApiSetting, apiKey: string | undefined, schema: ModelPrompt["schema"]) {
  const access = { apiKey, fetch: fetchBounded };
  // Anthropic's structured output allows fewer optional fields than a plan has, and its newest models refuse to be made
  // to call a tool. So there the schema is only in the prompt.
  if (setting.kind === "anthropic")
    return { model: createAnthropic(access)(setting.name), maxOutputTokens: MAX_OUTPUT_TOKENS };
  const server = { ...access, name: "server", baseURL: setting.url, supportsStructuredOutputs: true };
  return {
    model: createOpenAICompatible(server)(setting.name),
    output: Output.object({ schema: jsonSchema(schema) }),
    // OpenAI's strict mode allows no optional fields.
    providerOptions: { server: { strictJsonSchema: false } },
  };
}

/** Follows no redirect, which would take the key and the text elsewhere, and reads no more than an answer needs. */
const fetchBounded: typeof fetch = async (url, init) => {
  const response = await fetch(url, { ...init, redirect: "manual" });
  let bytes = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      bytes += chunk.length;
      if (bytes > MAX_ANSWER_BYTES) throw new RangeError();
      stream.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(limit), response);
};

function readAnswer(text: string, tokens: LanguageModelUsage | undefined): ModelResult {
  const usage = {
    inputTokens: tokens?.inputTokens ?? null,
    outputTokens: tokens?.outputTokens ?? null,
    costUsd: null,
  };
  // Models often put a code fence or a sentence around the object.
  const answer = tryParseJson(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1));
  return answer === undefined
    ? modelFailure("nonsense", "The model's answer is not JSON.", usage)
    : { ok: true, answer, usage };
}

function explainError(error: unknown, key: string | undefined): ModelFailure {
  if (!APICallError.isInstance(error))
    return modelFailure("nonsense", "The server's answer is not a model's. Check its address.");
  const { statusCode: status, responseHeaders, url } = error;
  const message = key ? error.message.replaceAll(key, "[secret]") : error.message;
  const { host } = new URL(url);
  const { code } = (error.cause ?? {}) as { code?: string };
  if (status === undefined) return modelFailure("down", `${host} could not be reached (${code ?? message}).`);
  if (error.cause instanceof RangeError)
    return modelFailure("nonsense", `${host} sent more than a megabyte.`);
  if (status < 300)
    return error.isRetryable || error.cause instanceof TypeError
      ? modelFailure("down", `The connection to ${host} broke.`)
      : modelFailure("nonsense", `The answer from ${host} is not a model's. Check its address.`);
  return {
    ...modelFailure(
      causeOfHttpStatus(status),
      `${host} answered with HTTP ${status}: ${explainStatus(status) ?? message}`,
    ),
    retryAfterSeconds: parseRetryAfter(responseHeaders?.["retry-after"]),
  };
}

/** The server's own words about a key are not repeated, because they often hold a part of it. */
function explainStatus(status: number): string | undefined {
  if (status < 400) return "a redirect, which is not followed.";
  return status === 401 || status === 403
    ? "the key is missing, wrong or not allowed to do this."
    : undefined;
}
