import { readdirSync, statSync } from "node:fs";
import path from "node:path";
import type Sqlite from "better-sqlite3";
import {
  accept,
  refuse,
  getRefusalFromError,
  type Decision,
  type RefusedDecision,
} from "@/lib/domain/decision";
import type { BoardReadResult } from "@/lib/domain/guardrails/outside-board";
import { tryOrUndefined } from "@/lib/domain/try";
import { readHermesCards } from "./hermes-cards";
import { openHermesDatabase } from "./hermes-open";
import { expandHomePrefix } from "./paths";

/** Hermes' own rule for board names. It also excludes the `_archived` folder. */
const BOARD_SLUG = /^[a-z0-9][\w-]{0,63}$/i;
const PATH_HINT = "Give the path of Hermes' home folder, or of a kanban.db.";

/**
 * Lists the boards in Hermes' folder. The main board's slug is null. If none is found, the path itself is returned as
 * the board's file: either it is one, or reading it will report what is wrong.
 */
export function listHermesBoards(typed: string): { slug: string | null; file: string }[] {
  const home = expandHomePrefix(typed);
  const named = path.join(home, "kanban", "boards");
  const slugs = tryOrUndefined(() => readdirSync(named).sort()) ?? [];
  const boards = [
    { slug: null, file: path.join(home, "kanban.db") },
    ...slugs
      .filter((slug) => BOARD_SLUG.test(slug))
      .map((slug) => ({ slug, file: path.join(named, slug, "kanban.db") })),
  ].filter(({ file }) => mayExist(file));
  return boards.length > 0 ? boards : [{ slug: null, file: home }];
}

/** Reads a Hermes board in one transaction, so that the result is consistent even while other programs write to it. */
export function readHermesBoard(file: string): Decision<BoardReadResult> {
  let sqlite: Sqlite.Database | undefined;
  try {
    if (!statSync(file).isFile())
      return refuse("not_found", `The board is missing: ${file} holds no kanban.db.`, PATH_HINT);
    sqlite = openHermesDatabase(file);
    return accept(sqlite.transaction(readHermesCards)(sqlite));
  } catch (error) {
    const refusal = getRefusalFromError(error);
    return refusal ? { ok: false, refusal } : refuseUnreadableBoard(file, error as NodeJS.ErrnoException);
  } finally {
    sqlite?.close();
  }
}

/**
 * Returns true if the file exists or permission is denied, so that an inaccessible board is reported instead of
 * skipped.
 */
function mayExist(file: string): boolean {
  try {
    return statSync(file).isFile();
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EACCES";
  }
}

function refuseUnreadableBoard(file: string, { code = "", message }: NodeJS.ErrnoException): RefusedDecision {
  if (code === "ENOENT" || code === "ENOTDIR")
    return refuse("not_found", `The board is missing: there is nothing at ${file}.`, PATH_HINT);
  if (/^SQLITE_(BUSY|LOCKED)/.test(code))
    return refuse("job_failed", `${file} is locked by another program.`, "Try again when it has finished.");
  if (code === "SQLITE_NOTADB") return refuse("invalid_input", `${file} is not a database.`, PATH_HINT);
  if (code.startsWith("SQLITE_CORRUPT"))
    return refuse("invalid_input", `${file} is damaged.`, "Check the board in Hermes.");
  return refuse(
    "job_failed",
    `${file} could not be read: ${message}.`,
    "Check that the user that Docket runs as may read the file and its folder.",
  );
}
