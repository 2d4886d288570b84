import { readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { DAY, type Instant, secondsBetween } from "@/lib/domain/agenda/time";
import { maskSecrets } from "@/lib/domain/authority/secrets";
import { accept, type Decision, type Refusal, refuse } from "@/lib/domain/decision";
import type { BoardReading } from "@/lib/domain/guardrails/outside";
import type { Board, LinearSource } from "@/lib/domain/guardrails/source";
import { HERMES_SOURCE, LINEAR_SOURCE, redactRecord } from "@/lib/domain/guardrails/work";
import type { Settings } from "@/lib/domain/settings";
import { hermesBoards, readHermes } from "@/lib/integrations/hermes";
import { readLinear } from "@/lib/integrations/linear";
import { filesIn, readJson, writePrivate } from "../files";
import type { Home } from "../home";

/** A board's snapshot on disk. */
interface Kept {
  board: Board;
  /** The path that led to a Hermes board, and when a command last named it. */
  root?: string;
  namedAt?: Instant | undefined;
  /** Linear is asked only for what has changed since the first, and for everything a day after the second. */
  watermark?: Instant | null;
  wholeAt?: Instant;
}

interface Wanted {
  settings: Pick<Settings, "hermes" | "linear">;
  /** From the command line. It stands before the setting. */
  hermes: string | undefined;
  whole: boolean;
  /** Sources that cards are bound to. One of these that has gone is reported, and not forgotten. */
  bound: string[];
}

/** Reads every outside board, and keeps a redacted snapshot of each. */
export async function readBoards(home: Home, wanted: Wanted, now: Instant): Promise<Board[]> {
  const earlier = filesIn(home.snapshots).flatMap((file) => readJson<Kept>(file) ?? []);
  const { linear } = wanted.settings;
  const all = [
    ...fromHermes(earlier, wanted, now),
    ...(linear ? [await fromLinear(earlier, linear, wanted.whole, now)] : []),
  ];
  const files = all.map((kept) => {
    const file = path.join(home.snapshots, `${kept.board.source.replace(":", "-")}.json`);
    writePrivate(file, JSON.stringify(kept));
    return file;
  });
  for (const file of filesIn(home.snapshots)) if (!files.includes(file)) rmSync(file);
  return all.map(({ board }) => board);
}

function fromHermes(earlier: Kept[], { settings, hermes, bound }: Wanted, now: Instant): Kept[] {
  // So that the server's own runs do not forget a board between two runs of a scheduler.
  const named = earlier.find(({ namedAt }) => namedAt && secondsBetween(namedAt, now) < DAY);
  const root = hermes ?? settings.hermes ?? named?.root;
  if (root === undefined) return [];
  const namedAt = hermes ? now : settings.hermes ? undefined : named?.namedAt;
  const before = earlier.filter((kept) => kept.root === root).map(({ board }) => board);
  const read = (source: string, location: string): Kept => {
    const reading = readHermes(location);
    const board = reading.ok
      ? taken(source, location, reading.value, now)
      : unavailable(source, location, reading.refusal, before, now);
    return { board, root, namedAt };
  };

  const found = hermesBoards(root).map(({ slug, file }) =>
    read(slug ? `${HERMES_SOURCE}:${slug}` : HERMES_SOURCE, file),
  );
  const isAllGone = found.every(({ board }) => board.problem !== null);
  const lost = before.filter(
    ({ source, takenAt }) =>
      takenAt &&
      !found.some(({ board }) => board.source === source) &&
      (isAllGone || source === HERMES_SOURCE || bound.includes(source)),
  );
  return [...found, ...lost.map(({ source, location }) => read(source, location))];
}

async function fromLinear(
  earlier: Kept[],
  { team, endpoint, keyFile }: LinearSource,
  whole: boolean,
  now: Instant,
): Promise<Kept> {
  const location = `${team} at ${endpoint}`;
  const before = earlier.find(({ board }) => board.location === location);
  const isRecent = before?.wholeAt !== undefined && secondsBetween(before.wholeAt, now) < DAY;
  const changedSince = !whole && isRecent ? before.watermark : null;
  const key = linearKey(keyFile);
  const reading = key.ok
    ? await readLinear({ endpoint, team, key: key.value, ...(changedSince && { changedSince }) })
    : key;
  if (!reading.ok)
    return {
      ...before,
      board: unavailable(LINEAR_SOURCE, location, reading.refusal, before ? [before.board] : [], now),
    };

  const { records, skipped, removed, watermark } = reading.value;
  const board = taken(LINEAR_SOURCE, location, reading.value, now);
  if (!changedSince || !before) return { board, watermark, wholeAt: now };
  const renewed = new Set([...records.map(({ id }) => id), ...skipped.map(({ row }) => row), ...removed]);
  board.work.push(...before.board.work.filter(({ id }) => !renewed.has(id)));
  board.skipped.push(...before.board.skipped.filter(({ row }) => !renewed.has(row)));
  return { ...before, board, watermark };
}

function linearKey(keyFile: string | undefined): Decision<string> {
  const hint = "Name a file that holds it in Settings, or set LINEAR_API_KEY.";
  try {
    const key = keyFile ? readFileSync(keyFile, "utf8") : process.env.LINEAR_API_KEY;
    return key ? accept(key) : refuse("unauthenticated", "There is no key for Linear.", hint);
  } catch {
    return refuse("unauthenticated", `The key file ${keyFile ?? ""} cannot be read.`, hint);
  }
}

function taken(source: string, location: string, { records, skipped }: BoardReading, now: Instant): Board {
  return {
    source,
    location,
    checkedAt: now,
    problem: null,
    takenAt: now,
    work: records.map((record) => redactRecord(source, record)),
    skipped,
  };
}

export function unavailable(
  source: string,
  location: string,
  { detail, hint }: Pick<Refusal, "detail" | "hint">,
  before: Board[],
  now: Instant,
): Board {
  const last = before.find((board) => board.source === source) ?? { takenAt: null, work: [], skipped: [] };
  return { ...last, source, location, checkedAt: now, problem: maskSecrets(`${detail} ${hint}`) };
}
