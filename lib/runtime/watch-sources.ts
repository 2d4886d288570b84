import { readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { refusalIn } from "@/lib/domain/decision";
import type { Item } from "@/lib/domain/routing/item";
import type { Settings } from "@/lib/domain/settings";
import { keysOf, pick } from "@/lib/domain/values";
import { type Chunk, inChunks } from "@/lib/intake/chunks";
import { readTranscripts } from "@/lib/intake/openwhispr";
import { readPath } from "@/lib/intake/read";
import { unreadable } from "@/lib/intake/source";
import { sqliteCode } from "@/lib/ledger/faults";
import { isReadableFolder } from "@/vault-adapter/paths";
import { writePrivate } from "./files";
import type { Home } from "./home";
import { oneAtATime } from "./in-turn";

interface Setup {
  home: Home;
  settings: () => Settings;
  file: (chunk: Chunk) => Promise<unknown>;
  report: (error: unknown) => void;
}

/** How far each source has been read. Losing it costs only time, since nothing is filed twice. */
interface Watched {
  dropped: Record<string, string>;
  voice?: { file: string; afterId: number } | undefined;
}

const POLL_MS = 1000;
const UNFINISHED_FILE = /^[.~]|\.(part|partial|crdownload|download|tmp|icloud)$|-(wal|shm|journal)$/i;

/** A row can be added first and get its text a moment later. */
const TRANSCRIBING_MS = 60_000;

/** Polls, since the folder may be on a synced or network disk that reports no changes. */
export function watchSources(
  { home, settings, file, report }: Setup,
  until: AbortSignal,
): { look(): Promise<void> } {
  const watched = readWatched(home);
  let saved = JSON.stringify(watched);
  let sighted: Record<string, string> = {};
  let voiceStamp: string | undefined;
  const emptySince = new Map<string, number>();
  const fileAll = async (items: AsyncIterable<Item> | Item[]) => {
    for await (const chunk of inChunks(items)) await file(chunk);
  };

  async function lookInFolder(folder: string, timeZone: string): Promise<void> {
    const before = sighted;
    const present = (sighted = stampsIn(folder));
    watched.dropped = pick(watched.dropped, keysOf(present));
    for (const [dropped, stamp] of Object.entries(present)) {
      // One that has changed since the last look is still being written.
      if (watched.dropped[dropped] === stamp || before[dropped] !== stamp || until.aborted) continue;
      await fileAll(readPath(dropped, { timeZone }));
      watched.dropped[dropped] = stamp;
    }
  }

  async function lookInDatabase(database: string, timeZone: string): Promise<void> {
    const stamp = [database, `${database}-wal`].map(stampOfFile).join();
    if (stamp === voiceStamp && emptySince.size === 0) return;
    const known = watched.voice?.file === database ? watched.voice : undefined;
    let rows: Item[];
    try {
      rows = readTranscripts(database, { timeZone, afterId: known?.afterId });
    } catch (error) {
      if (
        sqliteCode(error).startsWith("SQLITE_BUSY") ||
        sqliteCode((error as Error).cause).startsWith("SQLITE_BUSY")
      )
        return;
      voiceStamp = stamp;
      await fileAll([
        unreadable(
          { name: path.basename(database), modifiedAt: new Date().toISOString(), timeZone },
          "voice",
          (error as Error).message,
        ),
      ]);
      return;
    }

    const isAwaited = ({ externalId, text }: Item) => {
      emptySince.set(externalId, emptySince.get(externalId) ?? Date.now());
      return text === "" && Date.now() - (emptySince.get(externalId) ?? 0) < TRANSCRIBING_MS;
    };
    // What was dictated before the watch began is for `docket ingest`.
    const awaited = known ? rows.filter(isAwaited) : [];
    if (known) await fileAll(rows.filter((row) => !awaited.includes(row)));
    if (awaited.length === 0) emptySince.clear();
    const done = rows.slice(0, awaited[0] ? rows.indexOf(awaited[0]) : undefined);
    watched.voice = { file: database, afterId: Number(done.at(-1)?.externalId) || (known?.afterId ?? 0) };
    voiceStamp = stamp;
  }

  async function lookOnce(): Promise<void> {
    if (until.aborted) return;
    const { dropFolder, voiceDatabase, watchVoice, timeZone } = settings();
    if (watchVoice && voiceDatabase) await lookInDatabase(voiceDatabase, timeZone);
    else [watched.voice, voiceStamp] = [undefined, undefined];
    if (dropFolder) await lookInFolder(dropFolder, timeZone);
    if (saved !== JSON.stringify(watched)) writePrivate(home.watched, (saved = JSON.stringify(watched)));
  }

  const inTurn = oneAtATime();
  const look = () =>
    inTurn(lookOnce).catch((error: unknown) => {
      if (!until.aborted && !refusalIn(error)) report(error);
    });
  const poll = () => setTimeout(() => void look().then(() => until.aborted || poll()), POLL_MS).unref();
  poll();
  return { look };
}

function readWatched(home: Home): Watched {
  try {
    return { dropped: {}, ...(JSON.parse(readFileSync(home.watched, "utf8")) as Partial<Watched>) };
  } catch {
    return { dropped: {} };
  }
}

/** A folder that is away has nothing in it for now. */
function stampsIn(folder: string): Record<string, string> {
  const entries = isReadableFolder(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  const stamps = entries
    .filter(({ name }) => !UNFINISHED_FILE.test(name))
    .flatMap((entry) => {
      const file = path.join(folder, entry.name);
      return entry.isDirectory()
        ? Object.entries(stampsIn(file))
        : entry.isFile()
          ? [[file, stampOfFile(file)] as const]
          : [];
    });
  return Object.fromEntries(stamps);
}

function stampOfFile(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats ? `${stats.size} ${stats.mtimeMs}` : "";
}
