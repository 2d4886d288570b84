import Sqlite, { type Database } from "better-sqlite3";
import type { CardLinksToCheck, VaultCheckReport } from "@/lib/domain/notes/finding";
import {
  isSqliteCorruption,
  openCacheDatabase,
  deleteCacheFiles,
  type StatementCache,
  createStatementCache,
} from "@/lib/search/cache-file";
import type { IndexerOptions } from "./indexer";
import { VAULT_INDEX_SCHEMA } from "./schema";
import { startVaultIndexer } from "./start-indexer";
import { isVaultMounted, type VaultIndexProgress, vaultFolderIdentity } from "./update";
import { watchVault } from "./watch";

export interface VaultIndexListener {
  /** Called when the index has been updated, with the changed paths, or with `"all"` if any path may have changed. */
  onChange(paths: string[] | "all"): void;
  /** Called when the vault becomes available or unavailable, and when indexing makes progress. */
  onStatus(): void;
  report(error: unknown): void;
}

const TICK_MS = 1000;
/**
 * How many ticks pass between full rescans. Rescans are needed because watchers miss changes, and some disks have no
 * watcher.
 */
const RESCAN_TICKS = { watched: 300, unwatched: 5, afterChanges: 3 };

/**
 * Keeps a vault's index up to date as files change. It opens the index file only after `previous` resolves, which is
 * when the previous instance has closed it.
 */
export class LiveVaultIndex {
  progress: VaultIndexProgress | null = null;
  /** False until the first full scan of the vault has finished, and whenever changes cannot be stored in the index. */
  isComplete = false;
  watched = true;
  private open?: { sqlite: Database; query: StatementCache; indexer: ReturnType<typeof startVaultIndexer> };
  private readonly emptyIndex = createStatementCache(new Sqlite(":memory:").exec(VAULT_INDEX_SCHEMA));
  private lifecycle: Promise<unknown>;
  private stopWatching?: Promise<(() => Promise<unknown>) | undefined>;
  private seenRoot?: string;
  private waiting?: { scopes: string[]; done: Promise<void> };
  private updating: Promise<void> = Promise.resolve();
  private idleTicks = 0;
  private isBehind = false;
  private closed = false;
  private readonly timer = setInterval(() => this.tick(), TICK_MS).unref();

  constructor(
    private readonly setup: IndexerOptions,
    private readonly events: VaultIndexListener & { onBehind(paths: string[]): void },
    previous: Promise<unknown>,
  ) {
    this.lifecycle = previous;
    this.restart({ discard: false });
  }

  /** Reads from the index, which counts as empty while it is not open or is corrupt. A corrupt index is rebuilt. */
  read<T>(find: (query: StatementCache) => T): T {
    try {
      return find(this.open?.query ?? this.emptyIndex);
    } catch (error) {
      if (!isSqliteCorruption(error)) throw error;
      this.restart({ discard: true });
      return find(this.emptyIndex);
    }
  }

  isAvailable(): boolean {
    return this.read((query) => isVaultMounted(query, this.setup.place.root));
  }

  /**
   * Resolves once these paths have been reindexed. Requests that arrive during an update are combined into the next
   * one.
   */
  refresh(scopes: string[]): Promise<void> {
    const waiting = (this.waiting ??= {
      scopes: [],
      done: (this.updating = this.updating.then(() => this.update())),
    });
    for (const scope of scopes) waiting.scopes.push(scope);
    return waiting.done;
  }

  async check(cards: CardLinksToCheck): Promise<VaultCheckReport | undefined> {
    await this.refresh([""]);
    return this.open?.indexer.run({ check: cards });
  }

  close(): Promise<unknown> {
    this.closed = true;
    clearInterval(this.timer);
    return Promise.all([this.closeDatabase(), this.unwatch()]);
  }

  private restart({ discard }: { discard: boolean }): void {
    const { file, place } = this.setup;
    this.isComplete = false;
    this.lifecycle = this.closeDatabase()
      .then(() => {
        if (this.closed) return;
        if (discard) deleteCacheFiles(file);
        const sqlite = openCacheDatabase(file, VAULT_INDEX_SCHEMA, place.root);
        const indexer = startVaultIndexer(this.setup, (progress) => {
          this.progress = progress;
          this.events.onStatus();
        });
        this.open = { sqlite, query: createStatementCache(sqlite), indexer };
        this.tick({ rewatch: true });
      })
      .catch((error: unknown) => {
        this.fallBehind(error);
        setTimeout(() => this.closed || this.restart({ discard }), RESCAN_TICKS.unwatched * TICK_MS).unref();
      });
  }

  private fallBehind(error: unknown): void {
    if (!this.isBehind) this.events.report(error);
    this.isBehind = true;
  }

  private closeDatabase(): Promise<unknown> {
    const { open } = this;
    this.open = undefined;
    return (this.lifecycle = this.lifecycle
      .then(() => open?.indexer.stop())
      .then(() => open?.sqlite.close()));
  }

  /**
   * Rescans the vault when that is due, and restarts the watcher if the vault's folder has vanished, returned or been
   * replaced.
   */
  private tick({ rewatch = false } = {}): void {
    if (this.closed) return;
    if (rewatch) this.seenRoot = undefined;
    const root = this.isAvailable() ? vaultFolderIdentity(this.setup.place.root) : "";
    const due = ++this.idleTicks >= RESCAN_TICKS[this.watched && this.isComplete ? "watched" : "unwatched"];
    if (root === this.seenRoot && !due) return;
    this.idleTicks = 0;
    const scanned = root ? this.refresh([""]) : undefined;
    if (root === this.seenRoot) return;
    this.seenRoot = root;
    this.events.onStatus();
    this.stopWatching = this.unwatch().then(() => scanned?.then(() => this.startWatching()));
  }

  private async startWatching() {
    if (this.closed) return undefined;
    const stop = await watchVault(this.setup.place, {
      changed: (paths) => {
        // The watcher can miss a change during a burst, so a full rescan is scheduled for shortly after the changes
        // stop.
        if (this.watched && this.isComplete)
          this.idleTicks = RESCAN_TICKS.watched - RESCAN_TICKS.afterChanges;
        void this.refresh(paths);
      },
      needsRestart: () => this.tick({ rewatch: true }),
    }).catch(() => undefined);
    this.watched = stop !== undefined;
    // Rescan, to catch any changes made between the first scan and the start of the watcher.
    void this.refresh([""]);
    return stop;
  }

  private async unwatch(): Promise<void> {
    await this.stopWatching?.then((stop) => stop?.());
  }

  private async update(): Promise<void> {
    await this.lifecycle;
    const { open, isComplete: whole } = this;
    const scopes = whole ? (this.waiting?.scopes ?? []) : [""];
    this.waiting = undefined;
    if (!open || scopes.length === 0) return;
    try {
      const changed = await open.indexer.run<string[]>({ update: scopes });
      if (open !== this.open || !this.isAvailable()) return;
      this.isComplete = true;
      this.progress = null;
      if (this.isBehind) this.events.onBehind([]);
      this.isBehind = false;
      if (!whole || changed.length > 0) this.events.onChange(whole ? changed : "all");
    } catch (error) {
      if (open !== this.open) return;
      const { damaged, paths = [] } = error as { damaged?: boolean; paths?: string[] };
      if (damaged) {
        this.restart({ discard: true });
        return;
      }
      // An incomplete index is rescanned every few seconds, so it catches up once its disk has room again.
      this.isComplete = false;
      this.events.onBehind(paths);
      this.fallBehind(error);
    } finally {
      this.progress = null;
    }
  }
}
