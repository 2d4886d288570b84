import { formatCount } from "../text";
import { type ImportStatus, IMPORT_STATUSES } from "./record";

const STATUS_NOUNS: Partial<Record<ImportStatus, string>> = { draft: "draft", ready: "to-do" };

/** Formats counts of imported tasks by status, such as "2 drafts, 1 to-do, 5 closed". */
export function formatImportStatusCounts(counts: Partial<Record<ImportStatus, number>>): string {
  return IMPORT_STATUSES.flatMap((status) => {
    const [count, noun] = [counts[status], STATUS_NOUNS[status]];
    if (!count) return [];
    return noun ? formatCount(count, noun) : `${count.toLocaleString("en")} ${status}`;
  }).join(", ");
}
