import { existsSync } from "node:fs";
import type { Db } from "@/db/queries";
import type { EventType } from "@/lib/domain/history/event";
import type { IdHighWaterMarks } from "@/lib/domain/backups/state";
import { keysOf } from "@/lib/domain/values";
import type { WriteTrace } from "@/lib/ledger/context";
import {
  maxHighWaterMarks,
  highestClaimFence,
  lastEventPosition,
  getLedgerHighWaterMarks,
  ZERO_HIGH_WATER_MARKS,
} from "@/lib/ledger/backups/high-water-marks";
import { readJsonFileIfValid, writePrivateFile } from "../files";
import type { HomePaths } from "../home";

/** How many ids are reserved ahead of those in use, so that few writes have to wait for the file to be saved. */
const RESERVED_IDS = 50;

interface HighWaterMarksFile {
  marks: IdHighWaterMarks;
  /** The position of an event that the history is known to have reached, used to detect a truncated history. */
  event: number;
}

export function readHighWaterMarksFile(home: HomePaths): HighWaterMarksFile {
  return { marks: ZERO_HIGH_WATER_MARKS, event: 0, ...readJsonFileIfValid<HighWaterMarksFile>(home.marks) };
}

export function writeHighWaterMarksFile(home: HomePaths, file: HighWaterMarksFile): void {
  writePrivateFile(home.marks, JSON.stringify(file));
}

const ID_ISSUING_EVENTS: EventType[] = ["case.created", "task.created", "inbox.added", "task.claimed"];

/**
 * Keeps the file of high-water marks ahead of the ledger. The file is saved after a commit and before the response, so
 * it covers every ref and fence that a caller has seen.
 */
export function trackHighWaterMarks(home: HomePaths, db: Db) {
  let { marks: reserved, event } = readHighWaterMarksFile(home);
  // After a crash, any of the reserved ids may have been issued, so treat them all as used.
  let reached = maxHighWaterMarks(reserved, {
    ...getLedgerHighWaterMarks(db),
    ...(!existsSync(home.marks) && { fence: highestClaimFence(db) }),
  });
  const save = (marks: IdHighWaterMarks) => {
    event = Math.max(event, lastEventPosition(db));
    writeHighWaterMarksFile(home, { marks, event });
    reserved = marks;
  };
  return {
    onCommit({ events }: WriteTrace): void {
      if (!events.some((type) => ID_ISSUING_EVENTS.includes(type))) return;
      reached = maxHighWaterMarks(reached, getLedgerHighWaterMarks(db));
      const names = keysOf(reached);
      if (names.every((name) => reached[name] <= reserved[name])) return;
      save(Object.fromEntries(names.map((name) => [name, reached[name] + RESERVED_IDS])) as IdHighWaterMarks);
    },
    /** Saves the exact marks, which frees the ids that were reserved but not used. */
    releaseUnusedIds: () => save(reached),
  };
}
