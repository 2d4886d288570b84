import { hash } from "node:crypto";
import { z } from "zod";
import type { Adapter, Destinations, Notice } from "@/lib/domain/nudges/adapter";
import { bytesOf, clip } from "@/lib/domain/text";
import type { Call } from "../http";
import { parseAs } from "../json";
import { callWithToken, sendingOf } from "./web";

const BODY_BYTES = 4_095;
const TITLE_BYTES = 250;
const LINK_BYTES = 1_000;
/** How far the server's clock may be behind. */
const SKEW_SECONDS = 60;

const Event = z.object({ event: z.string(), time: z.number(), tags: z.array(z.string()).optional() });
const Health = z.object({ healthy: z.literal(true) });

export function ntfyAdapter({ server, topic, tokenFile }: Destinations["ntfy"], timeoutMs = 15_000): Adapter {
  const root = server.replace(/\/*$/, "/");
  const badTopic = /^[\w-]{1,64}$/.test(topic)
    ? undefined
    : "An ntfy topic is 1 to 64 letters, digits, dashes and underscores.";
  const call = (request: Call) => callWithToken(request, tokenFile, timeoutMs);
  const get = (path: string) => call({ method: "GET", url: root + path, headers: {} });
  const render = (notice: Notice): Call => ({
    method: "POST",
    url: root,
    headers: {},
    body: bodyOf(topic, notice),
  });

  return {
    render,
    // Whether the token may publish cannot be learnt without publishing.
    async verify() {
      if (badTopic) return badTopic;
      const answer = await get("v1/health");
      if ("problem" in answer) return answer.problem;
      const sending = sendingOf(answer);
      if (sending.outcome !== "sent" && answer.status !== 404) return sending.reason;
      return parseAs(Health, answer.text)
        ? undefined
        : "No working ntfy server is at that address. Give the server's own, without the topic.";
    },
    async send(notice) {
      if (badTopic) return { outcome: "failed", reason: badTopic };
      const answer = await call(render(notice));
      const sending = sendingOf(answer);
      // A proxy's sign-in page is a 200 too.
      return sending.outcome === "sent" && "text" in answer && !parseAs(Event, answer.text)
        ? { outcome: "unknown", reason: "The server's answer was not ntfy's receipt." }
        : sending;
    },
    async find(key, since) {
      if (badTopic) return undefined;
      const answer = await get(`${topic}/json?poll=1&since=all`);
      return "text" in answer && answer.status === 200 && answer.text
        ? foundIn(answer.text, key, since)
        : undefined;
    },
  };
}

function bodyOf(topic: string, { key, title, message, url }: Notice): object {
  const rest = {
    topic,
    // ntfy decodes a title as it would a mail header, in which "=?" opens encoded text.
    title: clip(title.replace(/\s+/g, " ").replaceAll("=?", "= ?"), TITLE_BYTES),
    tags: [tagOf(key)],
    ...(url && bytesOf(url) <= LINK_BYTES && { click: url }),
  };
  // For an empty message, ntfy shows the word "triggered".
  const text = message.trim() ? message : title;
  // JSON takes up to six bytes for one, so the room for the message is found by trying.
  for (let room = BODY_BYTES; ;) {
    const body = { ...rest, message: clip(text, room) };
    const over = bytesOf(JSON.stringify(body)) - BODY_BYTES;
    if (over <= 0 || room <= 0) return body;
    room -= Math.ceil(over / 6);
  }
}

/** Short, since the apps show it, and free of the commas that ntfy splits tags at. */
function tagOf(key: string): string {
  return `docket-${hash("sha256", key).slice(0, 12)}`;
}

/** A server forgets its oldest messages, and may keep none. Absence is sure only if it still has an older one. */
function foundIn(lines: string, key: string, since: string): boolean | undefined {
  const events = lines
    .trim()
    .split("\n")
    .map((line) => parseAs(Event, line));
  const tag = tagOf(key);
  if (events.some((event) => event?.tags?.includes(tag))) return true;
  const before = Date.parse(since) / 1000 - SKEW_SECONDS;
  const reachesBack = events.some((event) => event?.event === "message" && event.time < before);
  return reachesBack && !events.includes(undefined) ? false : undefined;
}
