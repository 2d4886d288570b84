// The AI SDK, against stand-in servers on loopback.
import { afterEach, describe, expect, test, vi } from "vitest";
import { toPortableSchema } from "@/lib/integrations/models/schema";
import type { MockServerBehaviour } from "../support/mock-server";
import {
  anthropicReply,
  askForPlan,
  errorReply,
  openAiReply,
  openModelServer,
  PLAN_SCHEMA,
  SAMPLE_PLAN,
} from "../support/model-servers";
import { openTestApp } from "../support/test-app";

const KEY = "plain-words-as-a-key";
afterEach(() => void vi.unstubAllEnvs());

async function openWith(kind: string, first: MockServerBehaviour, limits = {}) {
  const state = { reply: first };
  const [app, server] = await Promise.all([openTestApp(), openModelServer(() => state.reply)]);
  const url = `${server.url}/v1`;
  vi.stubEnv("ANTHROPIC_BASE_URL", url);
  const { keyFile } = await app.owner("saveModelKey", { key: KEY });
  const model = { kind, name: "claude-sonnet-5-5", keyFile, ...(kind === "openai" && { url }), ...limits };
  await app.owner("updateSettings", { model });
  return { app, server, state };
}

describe.each([
  { kind: "anthropic", reply: anthropicReply, path: "/v1/messages", header: { "x-api-key": KEY } },
  {
    kind: "openai",
    reply: openAiReply,
    path: "/v1/chat/completions",
    header: { authorization: `Bearer ${KEY}` },
  },
])("$kind", ({ kind, reply, path, header }) => {
  test("is sent the plan's schema in a form that it accepts, and no tools", async () => {
    const { app, server, state } = await openWith(kind, reply(JSON.stringify(SAMPLE_PLAN)));
    const answered = {
      ok: true,
      answer: SAMPLE_PLAN,
      usage: { inputTokens: 70, outputTokens: 9, costUsd: null },
    };
    expect(await askForPlan(app)).toEqual(answered);
    expect(server.requests).toMatchObject([{ path, headers: header }]);
    const { json, text } = server.requests[0]!;
    expect(text).toContain(JSON.stringify(JSON.stringify(toPortableSchema(PLAN_SCHEMA))).slice(1, -1));
    // Both providers' strict modes refuse a schema with this many optional fields.
    expect([json.tools, json.output_config?.format, json.output_format]).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
    expect(json.response_format?.json_schema.strict).toBe(kind === "openai" ? false : undefined);

    state.reply = reply(`Here it is:\n\`\`\`json\n${JSON.stringify(SAMPLE_PLAN)}\n\`\`\``);
    expect(await askForPlan(app)).toEqual(answered);
  });

  test("gives the true cause of each failure, after one request, and never the key", async () => {
    const { app, server, state } = await openWith(kind, "drop");
    const failures: [MockServerBehaviour, cause: string, says: RegExp, retryAfterSeconds?: number][] = [
      ["drop", "down", /could not be reached/],
      ["break off", "down", /broke/],
      [errorReply(529, "Overloaded"), "down", /529: Overloaded/],
      [errorReply(429, "Slow down", { "Retry-After": "90" }), "rate_limited", /429/, 90],
      [errorReply(401, `Wrong key: ${KEY.slice(0, 12)}…`), "refused", /the key is missing, wrong/],
      [errorReply(404, `No such model for ${KEY}`), "refused", /No such model for \[secret\]/],
      [{ status: 307, headers: { Location: `${server.url}/elsewhere` } }, "refused", /redirect/],
      [reply("I would rather not."), "nonsense", /not JSON/],
      [reply('{"title": "Cut sh'), "nonsense", /not JSON/],
      [reply(JSON.stringify({ title: "x".repeat(2e6) })), "nonsense", /megabyte/],
      [{ status: 200, body: "<html>Sign in</html>" }, "nonsense", /Check its address/],
    ];
    for (const [behaviour, cause, says, retryAfterSeconds] of failures) {
      state.reply = behaviour;
      const result: any = await askForPlan(app);
      expect([result.cause, result.message, result.retryAfterSeconds]).toEqual([
        cause,
        expect.stringMatching(says),
        retryAfterSeconds,
      ]);
      expect(result.message).not.toContain(KEY.slice(0, 12));
    }
    expect(server.requests).toHaveLength(failures.length);
  });

  test("that is not running is down", async () => {
    const { app, server } = await openWith(kind, "drop");
    await server.close();
    expect(await app.owner("testModel")).toEqual({
      cause: "down",
      message: expect.stringMatching(/^127\.0\.0\.1:\d+ could not be reached \(ECONNREFUSED\)/),
    });
  });

  test("that does not answer is slow", async () => {
    const { app } = await openWith(kind, "hang", { timeoutSeconds: 1 });
    expect(await askForPlan(app)).toMatchObject({
      cause: "slow",
      message: expect.stringContaining("1 second."),
    });
  });
});

test("a portable schema loses the keywords that providers refuse, and keeps fields of the same names", () => {
  const text = { type: "string", maxLength: 9, pattern: "a", description: "A word" };
  const schema = {
    $schema: "x",
    properties: { format: text, steps: { items: { oneOf: [{ const: { pattern: 1 } }] } } },
  };
  expect(toPortableSchema(schema)).toEqual({
    properties: {
      format: { type: "string", description: "A word" },
      steps: { items: { anyOf: [{ const: { pattern: 1 } }] } },
    },
  });
});
