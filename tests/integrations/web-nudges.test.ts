import { writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import type { NudgeSendResult } from "@/lib/domain/nudges/adapter";
import { createNudgeAdapter } from "@/lib/integrations/nudges";
import { createNtfyNudgeAdapter } from "@/lib/integrations/nudges/ntfy";
import { createWebhookNudgeAdapter } from "@/lib/integrations/nudges/webhook";
import { startFakeNtfy, type NtfyFault } from "../support/ntfy";
import { closing, HOSTILE, NOTICE, scratch, SOON_MS } from "./samples";

const SENT = { outcome: "sent" };
const NOON = "2027-03-01T12:00:00.000Z";

const newServer = async (options?: Parameters<typeof startFakeNtfy>[0]) =>
  closing(await startFakeNtfy(options));

describe.each(["ntfy", "webhook"] as const)("what ntfy and a webhook share: %s", (name) => {
  async function setUp({ token, timeoutMs }: { token?: string; timeoutMs?: number } = {}) {
    const far = await newServer({ token });
    const tokenFile = token && path.join(scratch(), "token");
    const adapter =
      name === "ntfy"
        ? createNtfyNudgeAdapter({ server: far.server, topic: far.topic, tokenFile }, timeoutMs)
        : createWebhookNudgeAdapter({ url: far.webhook, tokenFile }, timeoutMs);
    return { far, adapter, tokenFile: tokenFile!, arrived: name === "ntfy" ? far.messages : far.hooks };
  }

  test("it sends what it rendered, and neither rendering nor verifying delivers", async () => {
    const { far, adapter, arrived } = await setUp();
    const { url, body } = adapter.render(NOTICE) as { url: string; body: object };
    expect(await adapter.verify()).toBeUndefined();
    expect(far.requests.filter(({ method }) => method !== "GET")).toEqual([]);
    expect(await adapter.send(NOTICE)).toEqual(SENT);
    const { path, json } = far.requests.at(-1)!;
    expect([far.server + path, json]).toEqual([url, body]);
    expect(arrived).toHaveLength(1);
  });

  test("hostile text stays in the body, as it was", async () => {
    const { far, adapter } = await setUp();
    expect(await adapter.send({ ...NOTICE, title: HOSTILE, message: HOSTILE })).toEqual(SENT);
    expect(far.requests[0]!.json.message).toBe(HOSTILE);
    expect(JSON.stringify(far.requests[0]!.headers)).not.toMatch(/extra|echo/i);
  });

  test("the token is read anew for each send, and never shown", async () => {
    const { far, adapter, tokenFile, arrived } = await setUp({ token: "right-token" });
    expect(await adapter.verify()).toBe(`The token file ${tokenFile} cannot be read.`);
    writeFileSync(tokenFile, "two\nlines");
    expect(await adapter.send(NOTICE)).toMatchObject({
      outcome: "failed",
      reason: expect.stringMatching(/one line/),
    });
    expect(far.requests).toEqual([]);

    writeFileSync(tokenFile, "wrong-token");
    far.next({ status: 401, body: "wrong-token is not known" });
    const refused = await adapter.send(NOTICE);
    expect(refused.outcome).toBe("failed");
    expect(JSON.stringify([refused, adapter.render(NOTICE)])).not.toContain("wrong-token");

    writeFileSync(tokenFile, "right-token\r\n");
    expect(await adapter.send(NOTICE)).toEqual(SENT);
    expect(arrived).toHaveLength(1);
  });

  test.each<[NtfyFault, NudgeSendResult["outcome"], number?]>([
    ["throttle", "failed"],
    [{ status: 429, headers: { "Retry-After": "90" } }, "failed", 90],
    [{ status: 503, headers: { "Retry-After": "Mon, 01 Jan 2001 00:00:00 GMT" } }, "failed", 0],
    [{ status: 404 }, "failed"],
    [{ status: 307, headers: { Location: "/elsewhere" } }, "failed"],
    [{ status: 302, headers: { Location: "/elsewhere" } }, "unknown"],
    [{ status: 409 }, "unknown"],
    [{ status: 500 }, "unknown"],
    [{ status: 504 }, "unknown"],
    ["accept and drop", "unknown"],
  ])("%j is %s, after one request", async (fault, outcome, retryAfterSeconds) => {
    const { far, adapter } = await setUp();
    far.next(fault);
    expect(await adapter.send(NOTICE)).toEqual({ outcome, reason: expect.any(String), retryAfterSeconds });
    expect(far.requests).toHaveLength(1);
  });

  test("silence is unknown, and a server that is gone is a sure failure", async () => {
    const silent = await setUp({ timeoutMs: SOON_MS });
    silent.far.next("accept and hang");
    expect(await silent.adapter.send(NOTICE)).toEqual({
      outcome: "unknown",
      reason: expect.stringMatching(/timed out/),
    });
    const gone = await setUp();
    await gone.far.close();
    expect(await gone.adapter.send(NOTICE)).toEqual({
      outcome: "failed",
      reason: expect.stringMatching(/reached/),
    });
  });
});

describe("ntfy", () => {
  async function setUp(now?: () => number) {
    const far = await newServer({ now });
    return { far, adapter: createNudgeAdapter("ntfy", { server: `${far.server}/`, topic: far.topic }) };
  }

  test("a message has its topic, text and link, and a tag that differs by key", async () => {
    const { far, adapter } = await setUp();
    for (const key of ["a,b", "a,b", "c"]) await adapter.send({ ...NOTICE, key });
    expect(far.requests[0]!.json).toEqual({
      topic: far.topic,
      title: NOTICE.title,
      message: NOTICE.message,
      click: NOTICE.url,
      tags: [expect.stringMatching(/^docket-\w+$/)],
    });
    const [first, again, other] = far.messages.map(({ tags }) => tags);
    expect(again).toEqual(first);
    expect(other).not.toEqual(first);
  });

  test.each(["a", "🙂", '"', "\u0001"])(
    "a long text of %j is cut to fit, and no further",
    async (character) => {
      const { far, adapter } = await setUp();
      const long = character.repeat(10_000);
      expect(await adapter.send({ ...NOTICE, title: long, message: long })).toEqual(SENT);
      expect(Buffer.byteLength(far.requests[0]!.text)).toBeGreaterThan(4_080);
      expect(far.messages[0]!.message!.replaceAll(character, "")).toBe("…");
    },
  );

  test("ntfy is given no title to decode, and no empty message to fill in", async () => {
    const { far, adapter } = await setUp();
    await adapter.send({ ...NOTICE, title: "Re:\n=?UTF-8?B?aGk=?=" });
    await adapter.send({ ...NOTICE, message: "" });
    expect(far.messages).toMatchObject([{ title: "Re: = ?UTF-8?B?aGk= ?=" }, { message: NOTICE.title }]);
  });

  test("verifying names a bad topic, the wrong address and a sick server", async () => {
    const { far, adapter } = await setUp();
    const two = createNudgeAdapter("ntfy", { server: far.server, topic: "one,two" });
    expect(await two.verify()).toMatch(/topic is 1 to 64/);
    expect((await two.send(NOTICE)).outcome).toBe("failed");
    expect(await two.find!(NOTICE.key, NOON)).toBeUndefined();
    expect(far.requests).toEqual([]);

    const deep = createNudgeAdapter("ntfy", { server: `${far.server}/${far.topic}`, topic: far.topic });
    expect(await deep.verify()).toMatch(/without the topic/);
    far.always({ status: 200, body: { healthy: false } });
    expect(await adapter.verify()).toMatch(/No working ntfy server/);
  });

  test("a 200 that is not ntfy's receipt is unknown", async () => {
    const { far, adapter } = await setUp();
    far.next({ status: 200, body: "<h1>Sign in</h1>" }, "break off");
    expect((await adapter.send(NOTICE)).outcome).toBe("unknown");
    expect((await adapter.send(NOTICE)).outcome).toBe("unknown");
  });

  test("a send whose answer was lost is found, until the server forgets it", async () => {
    const { far, adapter } = await setUp(() => Date.parse(NOON));
    far.next("accept and drop");
    await adapter.send(NOTICE);
    expect(await adapter.find!(NOTICE.key, NOON)).toBe(true);
    far.forget();
    expect(await adapter.find!(NOTICE.key, NOON)).toBeUndefined();
  });

  test("absence is sure only while the server keeps something from well before", async () => {
    const { far, adapter } = await setUp(() => Date.parse(NOON));
    await adapter.send({ ...NOTICE, key: "another" });
    expect(await adapter.find!(NOTICE.key, "2027-03-01T12:00:30.000Z")).toBeUndefined();
    expect(await adapter.find!(NOTICE.key, "2027-03-01T13:00:00.000Z")).toBe(false);
    for (const fault of [
      "throttle",
      "drop",
      { status: 200, body: `${JSON.stringify(far.messages[0])}\n{"id` },
    ] as const) {
      far.always(fault);
      expect(await adapter.find!(NOTICE.key, "2027-03-01T13:00:00.000Z")).toBeUndefined();
    }
  });
});

describe("a webhook", () => {
  test("it gets the notice and nothing more, with the key as its idempotency key", async () => {
    const far = await newServer();
    const wider = { ...NOTICE, evidence: "not for outside" };
    await createNudgeAdapter("webhook", { url: far.webhook }).send(wider);
    expect(far.hooks[0]!.json).toEqual(NOTICE);
    expect(far.hooks[0]!.headers["idempotency-key"]).toBe(NOTICE.key);
  });

  test("a bad address is refused without being called or repeated", async () => {
    const far = await newServer();
    for (const url of [
      "hush",
      far.webhook.replace("http", "hush"),
      far.webhook.replace("//", "//me:hush@"),
    ]) {
      const adapter = createNudgeAdapter("webhook", { url });
      const reason = await adapter.verify();
      expect(reason).toMatch(/^The address must/);
      expect(reason).not.toContain("hush");
      expect(await adapter.send(NOTICE)).toEqual({ outcome: "failed", reason });
    }
    expect(far.requests).toEqual([]);
  });

  test("a key that no header can carry is a sure failure", async () => {
    const far = await newServer();
    const sending = await createNudgeAdapter("webhook", { url: far.webhook }).send({
      ...NOTICE,
      key: "a\r\nb",
    });
    expect(sending.outcome).toBe("failed");
    expect(far.requests).toEqual([]);
  });
});
