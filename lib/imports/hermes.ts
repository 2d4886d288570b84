import { unwrapOrThrow } from "@/lib/domain/decision";
import type { OutsideBoardRecord } from "@/lib/domain/guardrails/outside-board";
import { type ImportStatus, createImportRecord, type ImportReadResult } from "@/lib/domain/imports/record";
import { parseImportStatus, originalStatusFact } from "@/lib/domain/imports/parse-values";
import { listHermesBoards, readHermesBoard } from "@/lib/integrations/hermes";
import { forEachWithoutBlocking } from "./non-blocking";

/** Reads tasks to import from one Hermes board file, or from every board in Hermes' folder. */
export async function readHermesTasks(place: string): Promise<ImportReadResult> {
  const result: ImportReadResult = { records: [], skipped: [] };
  await forEachWithoutBlocking(listHermesBoards(place), ({ slug, file }) => {
    const { records, skipped } = unwrapOrThrow(readHermesBoard(file));
    const named = (id: string) => (slug ? `${slug}/${id}` : id);
    for (const { row, reason } of skipped) result.skipped.push({ source: named(row), reason });
    for (const card of records)
      result.records.push(
        createImportRecord({
          source: named(card.id),
          id: card.id,
          place: file,
          title: card.title,
          body: card.body,
          status: toImportStatus(card),
          priority: card.priority,
          created: card.createdAt,
          finished: card.completedAt,
          project: slug,
          dependsOn: card.dependsOn,
          facts: [...originalStatusFact(card.status), ["Assignee", card.assignee ?? ""]],
          comments: card.comments.map(({ author, body }) => ({ author, text: body })),
        }),
      );
  });
  return result;
}

/** Hermes archives both finished and abandoned cards, so the time of completion tells them apart. */
function toImportStatus({ status, completedAt }: OutsideBoardRecord): ImportStatus {
  const imported = parseImportStatus(status);
  return imported === "cancelled" && completedAt ? "closed" : imported;
}
