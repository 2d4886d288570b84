import { existsSync } from "node:fs";
import type { Db } from "@/db/rows";
import type { EventType } from "@/lib/domain/history/event";
import type { Marks } from "@/lib/domain/keeping/state";
import { keysOf } from "@/lib/domain/values";
import type { Trace } from "@/lib/ledger/context";
import { highest, highestFence, lastEventOf, latestMarks, NO_MARKS } from "@/lib/ledger/keeping/marks";
import { readJson, writePrivate } from "../files";
import type { Home } from "../home";

/** A mark runs this far ahead, so that few writes wait for the file. */
const RESERVE = 50;

interface MarksFile {
  marks: Marks;
  /** An event that the history has reached. */
  event: number;
}

export function readMarks(home: Home): MarksFile {
  return { marks: NO_MARKS, event: 0, ...readJson<MarksFile>(home.marks) };
}

export function writeMarks(home: Home, file: MarksFile): void {
  writePrivate(home.marks, JSON.stringify(file));
}

const HANDS_OUT: EventType[] = ["case.created", "task.created", "inbox.added", "task.claimed"];

/** Keeps the file ahead of the ledger. It is written after a commit and before the answer, so it covers all that anybody was told. */
export function keepMarks(home: Home, db: Db) {
  let { marks: reserved, event } = readMarks(home);
  // What is reserved after a crash may all have been handed out.
  let reached = highest(reserved, {
    ...latestMarks(db),
    ...(!existsSync(home.marks) && { fence: highestFence(db) }),
  });
  const save = (marks: Marks) => {
    event = Math.max(event, lastEventOf(db));
    writeMarks(home, { marks, event });
    reserved = marks;
  };
  return {
    hear({ events }: Trace): void {
      if (!events.some((type) => HANDS_OUT.includes(type))) return;
      reached = highest(reached, latestMarks(db));
      if (keysOf(reached).some((name) => reached[name] > reserved[name]))
        save(Object.fromEntries(keysOf(reached).map((name) => [name, reached[name] + RESERVE])) as Marks);
    },
    /** Gives back what was reserved and not used. */
    settle: () => save(reached),
  };
}
