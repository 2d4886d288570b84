import { isDay } from "../agenda/time";
import type { ImportKind, ImportRecord } from "./record";

export interface Marks {
  /** Holds wherever the source is copied to, for as long as the record says the same. */
  sure: string;
  /** Holds when the record has been reworded or given another day. */
  loose: string;
}

/**
 * Gives each record of a source, in turn, what it will be known by next time.
 * An id alone is not enough: every Backlog.md project has a task-1.
 */
export function marker(kind: ImportKind, sourcePlace: string): (record: ImportRecord) => Marks {
  const counts = new Map<string, number>();
  const numbered = (...parts: unknown[]) => {
    const mark = JSON.stringify([kind, ...parts]);
    counts.set(mark, (counts.get(mark) ?? 0) + 1);
    return `${mark}${String(counts.get(mark))}`;
  };
  return ({ id, title: written, place, created, dueOn }) => {
    const title = written.normalize("NFC");
    const where = place ?? sourcePlace;
    if (id === null)
      return { sure: numbered("says", place, title, dueOn), loose: numbered("stands", where, title) };
    // The second in which it was made tells projects apart. A day does not.
    const birth = created && !isDay(created) ? [created.slice(0, 19)] : [created, where];
    return { sure: JSON.stringify([kind, "named", id, title]), loose: JSON.stringify([kind, id, ...birth]) };
  };
}
