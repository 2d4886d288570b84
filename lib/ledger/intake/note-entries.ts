import type { ReadContext } from "../context";
import { batchRows, noteWriteRows } from "../tables";

/** Returns what a message's batches have written, or will write, in the notes of people, projects and areas. */
export function listEntriesOfMessage({ db }: ReadContext, messageId: string) {
  return batchRows
    .allBy(db, "messageId", messageId)
    .flatMap(({ id }) => noteWriteRows.allBy(db, "batchId", id))
    .flatMap(({ path, state, edit }) =>
      edit?.action === "entry" && ["pending", "written", "kept"].includes(state) ? { path, state, edit } : [],
    );
}
