import { createHash } from "node:crypto";
import { type Db, iterateRows } from "@/db/queries";
import { cases, events, tasks } from "@/db/schema";
import { sha256Hex } from "@/lib/auth/secrets";
import type { Instant } from "@/lib/domain/agenda/time";
import type { EventPayload } from "@/lib/domain/history/event";
import type { HistoryCheckpoint } from "@/lib/domain/backups/state";
import { formatCaseRef, formatTaskRef } from "@/lib/domain/work/card";
import { type EventRow, computeEventHash, parseEventPayload } from "./record";

export const MAX_PROBLEMS = 100;

/**
 * Verifies the event hash chain in one pass, and compares each card's state with its history. `recorded` is the
 * checkpoint from the last backup, which the history must still contain.
 */
export function verifyEventChain(db: Db, recorded: (HistoryCheckpoint & { at: Instant }) | undefined) {
  const streams = new Map<string, { sequence: number; hash: string; state: unknown }>();
  /** Maps each passkey's id to the public key recorded when it was enrolled. */
  const keys = new Map<unknown, unknown>();
  /** Events whose payload does not match its original digest. A later erasure event can account for the difference. */
  const altered = new Map<number, { digest: string; stream: string }>();
  const wrong: [position: number, problem: string][] = [];
  const note = (position: number, problem: string) =>
    wrong.length < MAX_PROBLEMS && wrong.push([position, problem]);
  const cards = readCardStates(db);
  const nameOfStream = (stream: string) => cards.get(stream)?.ref ?? stream;
  const all = createHash("sha256");
  let [count, last] = [0, 0];

  for (const event of iterateRows(db, events, "position")) {
    const { position, stream, sequence, type, payload } = event;
    const head = streams.get(stream);
    if (position !== last + 1) note(position - 1, `An event is missing before event ${position}.`);
    else if (
      sequence !== (head?.sequence ?? 0) + 1 ||
      event.previousHash !== (head?.hash ?? null) ||
      event.hash !== computeEventHash(event)
    )
      note(position, `Event ${position} does not follow from the one before it in ${nameOfStream(stream)}.`);
    const present = sha256Hex(payload);
    if (present !== event.payloadDigest) altered.set(position, { digest: present, stream });
    // Parse only the payloads that can matter here. Parsing all of them would double the time.
    const { after, data } = /"(status|lane|publicKey|digests)"/.test(payload)
      ? parsePayloadOrEmpty(event)
      : {};
    if (type === "passkey.enrolled") keys.set(data?.passkeyId, data?.publicKey);
    if (type === "text.erased")
      for (const [place, vouched] of Object.entries(data?.digests ?? {}))
        if (altered.get(Number(place))?.digest === vouched) altered.delete(Number(place));
    all.update(event.hash);
    if (position === recorded?.position && all.copy().digest("hex") !== recorded.digest)
      note(
        position + 0.5,
        `The history up to event ${position} is not the one that was backed up at ${recorded.at}.`,
      );
    streams.set(stream, { sequence, hash: event.hash, state: after?.status ?? after?.lane ?? head?.state });
    [count, last] = [count + 1, position];
  }

  for (const [position, { stream }] of [...altered].slice(0, MAX_PROBLEMS))
    wrong.push([position, `What event ${position} says about ${nameOfStream(stream)} has been changed.`]);
  if (recorded && last < recorded.position)
    wrong.push([
      last + 1,
      `The history ends at event ${last}, and had reached ${recorded.position} when it was backed up at ${recorded.at}.`,
    ]);
  const problems = wrong.sort(([a], [b]) => a - b).map(([, problem]) => problem);

  for (const [id, { ref, state }] of cards) {
    const left = streams.get(id)?.state;
    if (left !== state && problems.length < MAX_PROBLEMS)
      problems.push(
        typeof left === "string"
          ? `${ref} is ${state}, and its last event left it ${left}.`
          : `${ref} has no history.`,
      );
    streams.delete(id);
  }
  for (const stream of streams.keys())
    if (/^(task|case)_/.test(stream) && problems.length < MAX_PROBLEMS)
      problems.push(`The card ${stream} has a history, and is gone.`);
  return { heads: { position: last, digest: all.digest("hex") }, events: count, keys, problems };
}

/** Parses an event's payload, or returns an empty one if it is corrupt. The digest check reports the corruption. */
function parsePayloadOrEmpty(event: EventRow): EventPayload {
  try {
    return parseEventPayload(event);
  } catch {
    return {};
  }
}

/** Maps each card's id to its ref and its status or lane. */
function readCardStates(db: Db) {
  const statesOf = (table: typeof cases | typeof tasks, formatRef: typeof formatTaskRef) =>
    db
      .select({ id: table.id, number: table.number, state: "lane" in table ? table.lane : table.status })
      .from(table)
      .orderBy(table.number)
      .all()
      .map((card) => [card.id, { ref: formatRef(card), state: card.state }] as const);
  return new Map([...statesOf(tasks, formatTaskRef), ...statesOf(cases, formatCaseRef)]);
}
