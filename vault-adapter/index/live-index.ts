import type { Database } from "better-sqlite3";
import type { CardLinks, CheckReport } from "@/lib/domain/notes/finding";
import { isDamage, openCache, removeCache, type Statements, statementsOf } from "@/lib/search/cache-file";
import { isReadableFolder } from "../paths";
import type { Setup } from "./indexer";
import { INDEX_SCHEMA } from "./schema";
import { type Indexer, startIndexer } from "./start-indexer";
import { isMounted, type Progress, rootIdentity } from "./update";
import { watch } from "./watch";

export interface IndexEvents {
  /** The index is whole again. `"all"` when any path may have changed. */
  onChange(paths: string[] | "all"): void;
  /** The vault has come or gone, or indexing has made progress. */
  onStatus(): void;
  report(error: unknown): void;
}

const TICK_MS = 1000;
/** Watchers miss things, and some disks have none. */
const RESCAN_TICKS = { watched: 300, unwatched: 5, afterChanges: 3 };

/** Keeps an index in step with its vault. It opens the file only after `previous` has let go of it. */
export class LiveIndex {
  progress: Progress | null = null;
  /** False until the vault has been scanned once. */
  whole = false;
  watched = true;
  private open?: { sqlite: Database; query: Statements; indexer: Indexer };
  private lifecycle: Promise<unknown>;
  private stopWatching?: Promise<(() => Promise<unknown>) | undefined>;
  private seenRoot?: string;
  private waiting?: { scopes: string[]; done: Promise<void> };
  private updating: Promise<void> = Promise.resolve();
  private idleTicks = 0;
  private closed = false;
  private readonly timer = setInterval(() => this.tick(), TICK_MS).unref();

  constructor(
    private readonly setup: Setup,
    private readonly events: IndexEvents,
    previous: Promise<unknown>,
  ) {
    this.lifecycle = previous;
    this.restart({ discard: false });
  }

  /** Gives `otherwise` while there is no index to ask. A damaged one is built again. */
  ask<T>(read: (query: Statements) => T, otherwise: T): T {
    try {
      return this.open ? read(this.open.query) : otherwise;
    } catch (error) {
      if (!isDamage(error)) throw error;
      this.restart({ discard: true });
      return otherwise;
    }
  }

  isAvailable(): boolean {
    const { root } = this.setup.place;
    return this.ask((query) => isMounted(query, root), undefined) ?? isReadableFolder(root);
  }

  /** Resolves once these paths have been looked at. Requests that arrive during one update share the next. */
  refresh(scopes: string[]): Promise<void> {
    const waiting = (this.waiting ??= {
      scopes: [],
      done: (this.updating = this.updating.then(() => this.update())),
    });
    for (const scope of scopes) waiting.scopes.push(scope);
    return waiting.done;
  }

  async check(cards: CardLinks): Promise<CheckReport | undefined> {
    await this.refresh([""]);
    return this.open?.indexer.run({ check: cards });
  }

  close(): Promise<unknown> {
    this.closed = true;
    clearInterval(this.timer);
    return Promise.all([this.shut(), this.unwatch()]);
  }

  private restart({ discard }: { discard: boolean }): void {
    const { file, place } = this.setup;
    this.whole = false;
    this.lifecycle = this.shut()
      .then(() => {
        if (this.closed) return;
        if (discard) removeCache(file);
        const sqlite = openCache(file, INDEX_SCHEMA, place.root);
        const indexer = startIndexer(this.setup, (progress) => {
          this.progress = progress;
          this.events.onStatus();
        });
        this.open = { sqlite, query: statementsOf(sqlite), indexer };
        this.tick({ rewatch: true });
      })
      .catch((error: unknown) => this.events.report(error));
  }

  private shut(): Promise<unknown> {
    const { open } = this;
    this.open = undefined;
    return (this.lifecycle = this.lifecycle
      .then(() => open?.indexer.stop())
      .then(() => open?.sqlite.close()));
  }

  /** Notices a vault that has gone, come back or been replaced, which ends any watch on it. */
  private tick({ rewatch = false } = {}): void {
    if (this.closed) return;
    if (rewatch) this.seenRoot = undefined;
    const root = this.isAvailable() ? rootIdentity(this.setup.place.root) : "";
    const due = ++this.idleTicks >= RESCAN_TICKS[this.watched && this.whole ? "watched" : "unwatched"];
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
    const stop = await watch(this.setup.place, {
      changed: (paths) => {
        // In a burst of changes one can go unreported, so a rescan follows once they stop.
        if (this.watched && this.whole) this.idleTicks = RESCAN_TICKS.watched - RESCAN_TICKS.afterChanges;
        void this.refresh(paths);
      },
      blinded: () => this.tick({ rewatch: true }),
    }).catch(() => undefined);
    this.watched = stop !== undefined;
    // For whatever happened between the scan and the start of the watch.
    void this.refresh([""]);
    return stop;
  }

  private async unwatch(): Promise<void> {
    await this.stopWatching?.then((stop) => stop?.());
  }

  private async update(): Promise<void> {
    await this.lifecycle;
    const { open, whole } = this;
    const scopes = whole ? (this.waiting?.scopes ?? []) : [""];
    this.waiting = undefined;
    if (!open || scopes.length === 0) return;
    try {
      const changed = await open.indexer.run<string[]>({ update: scopes });
      if (open !== this.open || !this.isAvailable()) return;
      this.whole = true;
      this.progress = null;
      if (!whole || changed.length > 0) this.events.onChange(whole ? changed : "all");
    } catch (error) {
      if (open !== this.open) return;
      // Any other fault waits for the next rescan, so that it cannot spin.
      if ((error as { damaged?: boolean }).damaged) this.restart({ discard: true });
      else this.events.report(error);
    } finally {
      this.progress = null;
    }
  }
}
