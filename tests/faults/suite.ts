import { backupsUnderLoad, killsDuringMigration, killsDuringRestore, killsUnderLoad } from "./crashes";
import { flippedBytes, fullDisk } from "./disk";
import { limitsUnderMemoryCap } from "./limits";
import { malformedRequests } from "./malformed";

/** Each fault, with how hard it is tried in `npm test` and in `npm run soak`. Each says what it saw. */
export const FAULTS: [
  name: string,
  run: (folder: string, size: number) => Promise<string>,
  short: number,
  long: number,
][] = [
  ["kills", killsUnderLoad, 2, 200],
  ["full-disk", fullDisk, 1, 1],
  ["flipped-bytes", flippedBytes, 1, 50],
  ["backups", backupsUnderLoad, 1, 10],
  ["migration", killsDuringMigration, 1, 10],
  ["restore", killsDuringRestore, 4, 1],
  ["malformed", malformedRequests, 2, 200],
  ["limits", limitsUnderMemoryCap, 1, 1],
];
