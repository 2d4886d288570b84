import { hash } from "node:crypto";
import { readdirSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import path from "node:path";
import { getRefusalFromError } from "@/lib/domain/decision";
import type { IntakeItem } from "@/lib/domain/intake/item";
import { nameMailbox } from "@/lib/domain/intake/model/mailbox";
import { createSerialQueue } from "@/lib/domain/serial-queue";
import type { Settings } from "@/lib/domain/settings";
import { keysOf, pick } from "@/lib/domain/values";
import { type IntakeItemChunk, chunkIntakeItems } from "@/lib/intake/chunks";
import { readOpenWhisprTranscripts } from "@/lib/intake/openwhispr";
import { readItemsFromPath } from "@/lib/intake/read";
import { createUnreadableItem } from "@/lib/intake/source";
import { getErrorCode } from "@/lib/ledger/faults";
import { isReadableFolder } from "@/vault-adapter/paths";
import { writePrivateFile, readJsonFileIfValid } from "./files";
import type { HomePaths } from "./home";

interface SourceWatcherOptions {
  home: HomePaths;
  settings: () => Settings;
  file: (chunk: IntakeItemChunk) => Promise<unknown>;
  report: (error: unknown) => void;
}

type Items = AsyncIterable<IntakeItem> | IntakeItem[];

const SINGLE_ITEM_FILE = /\.(eml|txt|md)$/i;

/** How far each intake source has been read. */
interface SourceProgress {
  dropped: Record<string, string>;
  /** What each file of one item held when it was last read: the length of its text, and its size and digest. */
  read: Record<string, { externalId: string; length: number; bytes: number; digest: string }>;
  voice?: { file: string; afterId: number } | undefined;
}

const POLL_MS = 1000;
const UNFINISHED_FILE = /^[.~]|\.(part|partial|crdownload|download|tmp|icloud)$|-(wal|shm|journal)$/i;

/** How long to wait for a transcript's text. The voice database can add a row first and fill in its text later. */
const TRANSCRIBING_MS = 60_000;

/**
 * Watches the drop folder and the voice database, and files new items. It polls, because a synced or network disk may
 * not report changes. Returns a function that looks at once.
 */
export function watchIntakeSources(
  { home, settings, file, report }: SourceWatcherOptions,
  until: AbortSignal,
): () => Promise<void> {
  const progress: SourceProgress = {
    dropped: {},
    read: {},
    ...readJsonFileIfValid<SourceProgress>(home.watched),
  };
  let saved = JSON.stringify(progress);
  let lastStamps: Record<string, string> = {};
  let voiceStamp: string | undefined;
  const emptySince = new Map<string, number>();
  const fileInChunks = async (items: Items, asPartOf?: Partial<IntakeItemChunk>) => {
    for await (const chunk of chunkIntakeItems(items)) await file({ ...chunk, ...asPartOf });
  };

  /** Files the item of a file that may have grown since it was read. What was added is filed as a reply. */
  async function fileGrowing(
    dropped: string,
    item: IntakeItem,
    fileAll: (items: Items) => Promise<void>,
  ): Promise<void> {
    if (item.problem) return fileAll([item]);
    const bytes = await readFile(dropped);
    const earlier = progress.read[dropped];
    const isContinued = earlier && hash("sha256", bytes.subarray(0, earlier.bytes)) === earlier.digest;
    const externalId = isContinued ? earlier.externalId : item.externalId;
    const { length } = item.text;
    if (!isContinued) await fileAll([item]);
    else if (length > earlier.length) {
      // A sentence that was cut off is read again from its start.
      const filed = /^.*(?:[.!?]\s|\n)/s.exec(item.text.slice(0, earlier.length + 1))?.[0] ?? "";
      const text = item.text.slice(filed.length);
      await fileAll([{ ...item, text, externalId: `${externalId} ${length}`, inReplyTo: externalId }]);
    }
    progress.read[dropped] = { externalId, length, bytes: bytes.length, digest: hash("sha256", bytes) };
  }

  async function lookInFolder(folder: string, timeZone: string): Promise<void> {
    const before = lastStamps;
    const present = (lastStamps = fileStampsInFolder(folder));
    progress.dropped = pick(progress.dropped, keysOf(present));
    progress.read = pick(progress.read, keysOf(present));
    // Skip a file that has changed since the last poll, because it is still being written.
    const ready = Object.entries(present).filter(
      ([dropped, stamp]) => progress.dropped[dropped] !== stamp && before[dropped] === stamp,
    );
    if (ready.length === 0) return;
    const name = nameMailbox(ready.map(([dropped]) => path.basename(dropped)));
    const fileAll = (items: Items) => fileInChunks(items, { mailbox: name, more: true });
    for (const [dropped, stamp] of ready) {
      if (until.aborted) return;
      const items = readItemsFromPath(dropped, { timeZone, dropFolder: folder });
      if (SINGLE_ITEM_FILE.test(dropped))
        for await (const item of items) await fileGrowing(dropped, item, fileAll);
      else await fileAll(items);
      progress.dropped[dropped] = stamp;
    }
    await file({ items: [], mailbox: name, more: false });
  }

  async function lookInDatabase(database: string, timeZone: string): Promise<void> {
    const stamp = [database, `${database}-wal`].map(stampOfFile).join();
    if (stamp === voiceStamp && emptySince.size === 0) return;
    const known = progress.voice?.file === database ? progress.voice : undefined;
    let rows: IntakeItem[];
    try {
      rows = readOpenWhisprTranscripts(database, known?.afterId);
    } catch (error) {
      const { cause, message } = error as Error;
      if ([error, cause].some((one) => getErrorCode(one).startsWith("SQLITE_BUSY"))) return;
      voiceStamp = stamp;
      const source = { name: path.basename(database), modifiedAt: new Date().toISOString(), timeZone };
      return fileInChunks([createUnreadableItem(source, "voice", message)]);
    }

    const isAwaited = ({ externalId, text }: IntakeItem) => {
      emptySince.set(externalId, emptySince.get(externalId) ?? Date.now());
      return text === "" && Date.now() - (emptySince.get(externalId) ?? 0) < TRANSCRIBING_MS;
    };
    // On the first poll, skip the existing transcripts. The owner can file those with `docket ingest`.
    const awaited = known ? rows.filter(isAwaited) : [];
    if (known) await fileInChunks(rows.filter((row) => !awaited.includes(row)));
    if (awaited.length === 0) emptySince.clear();
    const done = rows.slice(0, awaited[0] ? rows.indexOf(awaited[0]) : undefined);
    progress.voice = { file: database, afterId: Number(done.at(-1)?.externalId) || (known?.afterId ?? 0) };
    voiceStamp = stamp;
  }

  async function lookOnce(): Promise<void> {
    if (until.aborted) return;
    const { dropFolder, voiceDatabase, watchVoice, timeZone } = settings();
    if (watchVoice && voiceDatabase) await lookInDatabase(voiceDatabase, timeZone);
    else [progress.voice, voiceStamp] = [undefined, undefined];
    if (dropFolder) await lookInFolder(dropFolder, timeZone);
    if (saved !== JSON.stringify(progress))
      writePrivateFile(home.watched, (saved = JSON.stringify(progress)));
  }

  const inTurn = createSerialQueue();
  const look = () =>
    inTurn(lookOnce).catch((error: unknown) => {
      if (!until.aborted && !getRefusalFromError(error)) report(error);
    });
  const poll = () => setTimeout(() => void look().then(() => until.aborted || poll()), POLL_MS).unref();
  poll();
  return look;
}

/**
 * Returns the size and modification time of each file in the folder, by path. An unreadable folder counts as empty.
 */
function fileStampsInFolder(folder: string): Record<string, string> {
  const entries = isReadableFolder(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  const stamps: Record<string, string> = {};
  for (const entry of entries.filter(({ name }) => !UNFINISHED_FILE.test(name))) {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) Object.assign(stamps, fileStampsInFolder(file));
    else if (entry.isFile()) stamps[file] = stampOfFile(file);
  }
  return stamps;
}

function stampOfFile(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats ? `${stats.size} ${stats.mtimeMs}` : "";
}
