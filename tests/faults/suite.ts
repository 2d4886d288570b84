import { sampleOrSoak } from "../support/sweep";
import { backupsUnderLoad, killsDuringMigration, killsDuringRestore, killsUnderLoad } from "./crashes";
import { flippedBytes, fullDisk } from "./disk";
import { limitsUnderMemoryCap } from "./limits";
import { malformedRequests } from "./malformed";

/** Each fault runs in a scratch folder, and returns a sentence about what it saw. */
export const FAULTS: Record<string, (folder: string) => Promise<string>> = {
  kills: (folder) => killsUnderLoad(folder, sampleOrSoak({ sample: 2, soak: 200 })),
  "full-disk": fullDisk,
  "flipped-bytes": (folder) => flippedBytes(folder, sampleOrSoak({ sample: 1, soak: 50 })),
  backups: (folder) => backupsUnderLoad(folder, sampleOrSoak({ sample: 1, soak: 10 })),
  migration: (folder) => killsDuringMigration(folder, sampleOrSoak({ sample: 1, soak: 10 })),
  restore: (folder) => killsDuringRestore(folder, { stride: sampleOrSoak({ sample: 4, soak: 1 }) }),
  malformed: (folder) => malformedRequests(folder, sampleOrSoak({ sample: 2, soak: 200 })),
  limits: limitsUnderMemoryCap,
};
