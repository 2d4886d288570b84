import { cpSync, existsSync, mkdirSync, renameSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { syncToDisk } from "@/db/backup";
import { readJson, writePrivate } from "../files";
import { type Home, homeAt } from "../home";
import { noteBackupState } from "./backup-state";
import { readMarks, writeMarks } from "./marks-file";
import { copyMissingSideFiles, sideFilesBeside } from "./side-files";

/**
 * Puts a restored ledger in place, if one is waiting, and says where the old one went. Every step can be
 * repeated, so whoever opens the home next finishes what a kill interrupted.
 */
export function finishRestore(home: Home): string | null {
  const restored = homeAt(home.restored);
  let aside: string | null = null;
  if (existsSync(restored.ledger)) {
    const folder = path.join(
      home.setAside,
      statSync(restored.ledger).mtime.toISOString().replaceAll(":", "-"),
    );
    const old = homeAt(folder);
    for (const suffix of ["-wal", "-shm", ""].filter((one) => existsSync(home.ledger + one))) {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      renameSync(home.ledger + suffix, old.ledger + suffix);
    }
    if (existsSync(folder)) {
      aside = folder;
      // Texts that only the old ledger knows of would be tidied away at the next start.
      const beside = sideFilesBeside(folder);
      for (const name of ["texts", "outbox"] as const)
        if (existsSync(home[name])) cpSync(home[name], beside[name], { recursive: true });
    }
    copyMissingSideFiles(restored, home);
    for (const cache of [home.guardRun, ...["", "-wal", "-shm"].map((suffix) => home.cardIndex + suffix)])
      rmSync(cache, { force: true });
    // What is in the drop folder is read again, and filed if the restored ledger lacks it.
    if (existsSync(home.watched))
      writePrivate(home.watched, JSON.stringify({ ...readJson<object>(home.watched), dropped: {} }));
    noteBackupState(home, { heads: undefined, problem: undefined });
    writeMarks(home, readMarks(restored));
    renameSync(restored.ledger, home.ledger);
    syncToDisk(home.folder);
  }
  rmSync(restored.folder, { recursive: true, force: true });
  return aside;
}
