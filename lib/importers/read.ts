import { realpathSync } from "node:fs";
import path from "node:path";
import type { ImportKind, SourceReading } from "@/lib/domain/importing/record";
import { withHome } from "@/lib/integrations/paths";
import { readBacklog } from "./backlog";
import { readBeads } from "./beads";
import { readCsv } from "./csv";
import { readBoards } from "./hermes";
import { type ReadOptions, refusePath } from "./source";
import { readVault } from "./vault";

type Reader = (place: string, options: ReadOptions) => Promise<SourceReading>;

const READERS: Record<ImportKind, Reader> = {
  vault: readVault,
  backlog: readBacklog,
  beads: readBeads,
  hermes: readBoards,
  csv: readCsv,
};

/** Only reads. `place` is the real path of the source. */
export async function readSource(
  kind: ImportKind,
  typed: string,
  options: ReadOptions,
): Promise<SourceReading & { place: string }> {
  const given = withHome(typed);
  if (!path.isAbsolute(given)) refusePath(`"${typed}" is not a full path.`, "Start it with / or ~/.");
  try {
    const place = realpathSync.native(given);
    return { ...(await READERS[kind](place, options)), place };
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    return code === "ENOENT" || code === "ENOTDIR"
      ? refusePath(`There is nothing at ${given}.`, "Check the path, on the machine that Docket runs on.")
      : refusePath(
          `${given} could not be read (${code ?? syscall}).`,
          "Check that Docket's user may read it.",
        );
  }
}
