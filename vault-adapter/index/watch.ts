import { readdirSync, realpathSync } from "node:fs";
import path from "node:path";
import watcher from "@parcel/watcher";
import { tryOrUndefined } from "@/lib/domain/try";
import { isNotePath } from "@/lib/domain/work/note-ref";
import { startsWithDot, type VaultLocation } from "../paths";

/** The backend is set explicitly, because the watcher library would otherwise look for Watchman first. */
const BACKEND = process.platform === "darwin" ? "fs-events" : "inotify";

interface WatchListener {
  /** Called with the paths that changed. The path `""` means that the change could be anywhere in the vault. */
  changed: (paths: string[]) => void;
  /** Called when the watcher would miss changes from now on, and so must be restarted. */
  needsRestart: () => void;
}

/** Watches the vault and its allowed link targets for changes. Returns a function that stops watching. */
export async function watchVault(
  { root, linkTargets }: VaultLocation,
  { changed, needsRestart }: WatchListener,
): Promise<() => Promise<unknown>> {
  const subscribe = async (folder: string) => {
    const real = realpathSync.native(folder);
    const listener: watcher.SubscribeCallback = (error, events) => {
      if (error || events.some((event) => event.path === real || addsUnwatchedSubfolders(event)))
        needsRestart();
      const paths = events.map((event) => path.relative(real, event.path).normalize("NFC"));
      const seen = paths.filter((file) => !file.split("/").some(startsWithDot));
      if (seen.length > 0) changed(folder === root ? seen : [""]);
    };
    return watcher.subscribe(real, listener, { backend: BACKEND, ignore: [".git", ".obsidian", ".trash"] });
  };
  const own = await subscribe(root);
  // A link target that is missing, or is a single file, cannot be watched. The periodic rescan covers it instead.
  const others = await Promise.all(linkTargets.map((folder) => subscribe(folder).catch(() => undefined)));
  return () => Promise.allSettled([own, ...others].map(async (subscription) => subscription?.unsubscribe()));
}

/**
 * Returns whether a new folder contains subfolders. inotify watches the new folder but not the folders already inside
 * it.
 */
function addsUnwatchedSubfolders({ type, path: file }: watcher.Event): boolean {
  if (BACKEND !== "inotify" || type === "delete" || isNotePath(file)) return false;
  return (
    tryOrUndefined(() => readdirSync(file, { withFileTypes: true }))?.some((entry) => entry.isDirectory()) ??
    false
  );
}
