import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { withErased } from "@/lib/domain/history/erasure";
import type { Home } from "./home";
import { writePrivate } from "./open-home";

/** Counts the files of the home folder that hold the text and, unless it is a preview, rids them of it. */
export function eraseInHome(home: Home, text: string, preview: boolean): number {
  const holding = (folder: string, wanted: string) =>
    filesIn(folder).filter((file) => readFileSync(file).includes(wanted));

  // Copies are kept under their digests, so one that was altered would be no copy.
  const copies = [home.evidence, home.noteVersions].flatMap((folder) => holding(folder, text));
  const queued = holding(home.outbox, JSON.stringify(text).slice(1, -1));
  if (!preview) {
    for (const file of copies) rmSync(file);
    for (const file of queued)
      writePrivate(file, JSON.stringify(withErased(JSON.parse(readFileSync(file, "utf8")), "", text)));
  }
  return copies.length + queued.length;
}

export function filesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).map((name) => path.join(folder, name)) : [];
}
