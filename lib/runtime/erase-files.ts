import { readFileSync, rmSync } from "node:fs";
import { TOMBSTONE, withErased } from "@/lib/domain/history/erasure";
import { asText } from "@/lib/domain/text";
import { distinct } from "@/lib/domain/values";
import { filesIn, writePrivate } from "./files";
import type { Home } from "./home";

/** Counts the files of the home folder that hold the text and, unless it is a preview, rids them of it. */
export function eraseInHome(home: Home, text: string, preview: boolean): number {
  const holding = (folder: string, wanted: string) =>
    filesIn(folder).filter((file) => readFileSync(file).includes(wanted));

  // Copies are kept under their digests, so one that was altered would be no copy.
  const copies = [home.evidence, home.noteVersions].flatMap((folder) => holding(folder, text));
  const queued = [home.outbox, home.fixtures].flatMap((folder) =>
    holding(folder, JSON.stringify(text).slice(1, -1)),
  );
  // The next job writes these anew.
  const remade = [home.reports, home.snapshots].flatMap((folder) =>
    distinct(
      [text, JSON.stringify(text).slice(1, -1), asText(text)].flatMap((spelling) =>
        holding(folder, spelling),
      ),
    ),
  );
  const texts = holding(home.texts, text);
  if (!preview) {
    for (const file of [...copies, ...remade]) rmSync(file);
    rmSync(home.guardRun, { force: true });
    for (const file of texts) writePrivate(file, readFileSync(file, "utf8").replaceAll(text, TOMBSTONE));
    for (const file of queued)
      writePrivate(file, JSON.stringify(withErased(JSON.parse(readFileSync(file, "utf8")), "", text)));
  }
  return copies.length + remade.length + queued.length + texts.length;
}
