import { existsSync, readdirSync, statSync } from "node:fs";
import path from "node:path";
import type Sqlite from "better-sqlite3";
import { accept, refuse, refusalIn, type Decision, type Refused } from "@/lib/domain/decision";
import type { BoardReading } from "@/lib/domain/guardrails/outside";
import { readCards } from "./hermes-cards";
import { openBoard } from "./hermes-open";
import { withHome } from "./paths";

/** Hermes' rule for a board's name, which leaves out the `_archived` folder. */
const SLUG = /^[a-z0-9][\w-]{0,63}$/i;
const POINT = "Give the path of Hermes' home folder, or of a kanban.db.";

/** The main board has no slug. A path without a board gives itself, so that reading it says what is wrong. */
export function hermesBoards(typed: string): { slug: string | null; file: string }[] {
  const home = withHome(typed);
  const named = path.join(home, "kanban", "boards");
  const boards = [
    { slug: null, file: path.join(home, "kanban.db") },
    ...namesIn(named)
      .filter((slug) => SLUG.test(slug))
      .map((slug) => ({ slug, file: path.join(named, slug, "kanban.db") })),
  ].filter(({ file }) => mayExist(file));
  return boards.length > 0 ? boards : [{ slug: null, file: home }];
}

/** One moment of the board, however busy its writers are. */
export function readHermes(file: string): Decision<BoardReading> {
  let sqlite: Sqlite.Database | undefined;
  try {
    if (!statSync(file).isFile())
      return refuse("not_found", `The board is missing: ${file} holds no kanban.db.`, POINT);
    sqlite = openBoard(file);
    return accept(sqlite.transaction(readCards)(sqlite));
  } catch (error) {
    const refusal = refusalIn(error);
    return refusal ? { ok: false, refusal } : unreadable(file, error as NodeJS.ErrnoException);
  } finally {
    sqlite?.close();
  }
}

function namesIn(folder: string): string[] {
  try {
    return existsSync(folder) ? readdirSync(folder).sort() : [];
  } catch {
    return [];
  }
}

/** A board that may not be looked at is to be reported, and not passed over. */
function mayExist(file: string): boolean {
  try {
    return statSync(file).isFile();
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EACCES";
  }
}

function unreadable(file: string, { code = "", message }: NodeJS.ErrnoException): Refused {
  if (code === "ENOENT" || code === "ENOTDIR")
    return refuse("not_found", `The board is missing: there is nothing at ${file}.`, POINT);
  if (/^SQLITE_(BUSY|LOCKED)/.test(code))
    return refuse("job_failed", `${file} is locked by another program.`, "Try again when it has finished.");
  if (code === "SQLITE_NOTADB") return refuse("invalid_input", `${file} is not a database.`, POINT);
  if (code.startsWith("SQLITE_CORRUPT"))
    return refuse("invalid_input", `${file} is damaged.`, "Check the board in Hermes.");
  return refuse(
    "job_failed",
    `${file} could not be read: ${message}.`,
    "Check that the user that Docket runs as may read the file and its folder.",
  );
}
