import { readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { DAY_SECONDS, type Instant } from "@/lib/domain/agenda/time";
import { accept, type Decision, type Refusal, refuse } from "@/lib/domain/decision";
import type { BoardReadResult } from "@/lib/domain/guardrails/outside-board";
import type { BoardSnapshot, LinearSettings } from "@/lib/domain/guardrails/source";
import { HERMES_SOURCE, LINEAR_SOURCE, toRedactedWorkItem } from "@/lib/domain/guardrails/work-item";
import { maskSecrets } from "@/lib/domain/secrets";
import type { Settings } from "@/lib/domain/settings";
import { listHermesBoards, readHermesBoard } from "@/lib/integrations/hermes";
import { readLinearIssues } from "@/lib/integrations/linear";
import { listFilesRecursively, readJsonFileIfValid, writePrivateFile } from "../files";
import type { HomePaths } from "../home";
import { isWithinSeconds } from "../timers";

/** An outside board's snapshot, as saved on disk. */
interface SavedBoardSnapshot {
  board: BoardSnapshot;
  /** The path under which a Hermes board was found. `namedAt` is when that path was last given on the command line. */
  root?: string;
  namedAt?: Instant;
  /** Linear is asked only for changes since `watermark`. It is read in full again a day after `wholeAt`. */
  watermark?: Instant | null;
  wholeAt?: Instant;
}

interface BoardReadOptions {
  settings: Pick<Settings, "hermes" | "linear">;
  /** The Hermes path from the command line, which overrides the setting. */
  hermes: string | undefined;
  whole: boolean;
  /**
   * The sources that cards are bound to. If one of them disappears, it is reported as unavailable instead of being
   * dropped.
   */
  bound: string[];
}

/** Reads every outside board (Hermes and Linear), and saves a redacted snapshot of each. */
export async function readOutsideBoards(
  home: HomePaths,
  wanted: BoardReadOptions,
  now: Instant,
): Promise<BoardSnapshot[]> {
  const earlier = listFilesRecursively(home.snapshots).flatMap(
    (file) => readJsonFileIfValid<SavedBoardSnapshot>(file) ?? [],
  );
  const { linear } = wanted.settings;
  const all = [
    ...readHermesBoards(earlier, wanted, now),
    ...(linear ? [await readLinearBoard(earlier, linear, wanted.whole, now)] : []),
  ];
  const files = all.map((saved) => {
    const file = path.join(home.snapshots, `${saved.board.source.replace(":", "-")}.json`);
    writePrivateFile(file, JSON.stringify(saved));
    return file;
  });
  for (const file of listFilesRecursively(home.snapshots)) if (!files.includes(file)) rmSync(file);
  return all.map(({ board }) => board);
}

function readHermesBoards(
  earlier: SavedBoardSnapshot[],
  { settings, hermes, bound }: BoardReadOptions,
  now: Instant,
): SavedBoardSnapshot[] {
  // Remember a path from the command line for a day, so that the server's own runs keep the board between scheduled
  // commands.
  const named = earlier.find(({ namedAt }) => isWithinSeconds(namedAt, now, DAY_SECONDS));
  const root = hermes ?? settings.hermes ?? named?.root;
  if (root === undefined) return [];
  const namedAt = hermes ? now : settings.hermes ? undefined : named?.namedAt;
  const before = earlier.filter((saved) => saved.root === root).map(({ board }) => board);
  const read = (source: string, location: string): SavedBoardSnapshot => {
    const result = readHermesBoard(location);
    const board = result.ok
      ? toBoardSnapshot(source, location, result.value, now)
      : unavailableBoardSnapshot(
          source,
          location,
          result.refusal,
          now,
          before.find((last) => last.source === source),
        );
    return { board, root, namedAt };
  };

  const found = listHermesBoards(root).map(({ slug, file }) =>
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

async function readLinearBoard(
  earlier: SavedBoardSnapshot[],
  { team, endpoint, keyFile }: LinearSettings,
  whole: boolean,
  now: Instant,
): Promise<SavedBoardSnapshot> {
  const location = `${team} at ${endpoint}`;
  const before = earlier.find(({ board }) => board.location === location);
  const changedSince =
    !whole && isWithinSeconds(before?.wholeAt, now, DAY_SECONDS) ? before?.watermark : null;
  const key = readLinearApiKey(keyFile);
  const result = key.ok
    ? await readLinearIssues({ endpoint, team, key: key.value, ...(changedSince && { changedSince }) })
    : key;
  if (!result.ok)
    return {
      ...before,
      board: unavailableBoardSnapshot(LINEAR_SOURCE, location, result.refusal, now, before?.board),
    };

  const { records, skipped, removed, watermark } = result.value;
  const board = toBoardSnapshot(LINEAR_SOURCE, location, result.value, now);
  if (!changedSince || !before) return { board, watermark, wholeAt: now };
  const renewed = new Set([...records.map(({ id }) => id), ...skipped.map(({ row }) => row), ...removed]);
  board.work.push(...before.board.work.filter(({ id }) => !renewed.has(id)));
  board.skipped.push(...before.board.skipped.filter(({ row }) => !renewed.has(row)));
  return { ...before, board, watermark };
}

function readLinearApiKey(keyFile: string | undefined): Decision<string> {
  const hint = "Name a file that holds it in Settings, or set LINEAR_API_KEY.";
  try {
    const key = keyFile ? readFileSync(keyFile, "utf8") : process.env.LINEAR_API_KEY;
    return key ? accept(key) : refuse("unauthenticated", "There is no key for Linear.", hint);
  } catch {
    return refuse("unauthenticated", `The key file ${keyFile ?? ""} cannot be read.`, hint);
  }
}

export function toBoardSnapshot(
  source: string,
  location: string,
  { records, skipped }: BoardReadResult,
  now: Instant,
): BoardSnapshot {
  const work = records.map((record) => toRedactedWorkItem(source, record));
  return { source, location, checkedAt: now, problem: null, takenAt: now, work, skipped };
}

export function unavailableBoardSnapshot(
  source: string,
  location: string,
  { detail, hint }: Pick<Refusal, "detail" | "hint">,
  now: Instant,
  last?: BoardSnapshot,
): BoardSnapshot {
  const known = last ?? { takenAt: null, work: [], skipped: [] };
  return { ...known, source, location, checkedAt: now, problem: maskSecrets(`${detail} ${hint}`) };
}
