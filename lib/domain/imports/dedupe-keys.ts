import { isDay } from "../agenda/time";
import type { ImportKind, ImportRecord } from "./record";

export interface ImportDedupeKeys {
  /** The exact key. It matches wherever the source file is copied to, as long as the record's text is unchanged. */
  sure: string;
  /** The fallback key. It still matches after the due date changes or, for a record with an id, the title. */
  loose: string;
  /**
   * For a row with a description, the exact key without the description. It matches only a card that already has that
   * description.
   */
  bare?: string;
}

/**
 * Returns a function that gives each record of a source, in order, the keys by which a later import recognises it. An
 * id alone is not enough, because every Backlog.md project has a task-1.
 */
export function createDedupeKeyBuilder(
  kind: ImportKind,
  sourcePlace: string,
): (record: ImportRecord) => ImportDedupeKeys {
  const counts = new Map<string, number>();
  const numbered = (...parts: unknown[]) => {
    const mark = JSON.stringify([kind, ...parts]);
    counts.set(mark, (counts.get(mark) ?? 0) + 1);
    return `${mark}${String(counts.get(mark))}`;
  };
  return ({ id, title: written, place, created, dueOn, body }) => {
    const title = written.normalize("NFC");
    const where = place ?? sourcePlace;
    if (id === null) {
      const [bare, loose] = [numbered("says", place, title, dueOn), numbered("stands", where, title)];
      // Rows in two spreadsheets can have the same title and date and be different work, so the description counts
      // too.
      return place === null && body.trim() !== ""
        ? { sure: numbered("describes", title, dueOn, body.trim()), loose, bare }
        : { sure: bare, loose };
    }
    // A creation time to the second tells two projects' records apart. A date alone does not, so the place is added.
    const birth = created && !isDay(created) ? [created.slice(0, 19)] : [created, where];
    return { sure: JSON.stringify([kind, "named", id, title]), loose: JSON.stringify([kind, id, ...birth]) };
  };
}
