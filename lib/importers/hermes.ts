import { must } from "@/lib/domain/decision";
import type { OutsideRecord } from "@/lib/domain/guardrails/outside";
import { type Arrival, importRecord, type SourceReading } from "@/lib/domain/importing/record";
import { arrivalOf, statusFact } from "@/lib/domain/importing/words";
import { hermesBoards, readHermes } from "@/lib/integrations/hermes";
import { paced } from "./pace";

/** One board's file, or every board in Hermes' folder. */
export async function readBoards(place: string): Promise<SourceReading> {
  const reading: SourceReading = { records: [], skipped: [] };
  await paced(hermesBoards(place), ({ slug, file }) => {
    const { records, skipped } = must(readHermes(file));
    const named = (id: string) => (slug ? `${slug}/${id}` : id);
    for (const { row, reason } of skipped) reading.skipped.push({ source: named(row), reason });
    for (const card of records)
      reading.records.push(
        importRecord({
          source: named(card.id),
          id: card.id,
          place: file,
          title: card.title,
          body: card.body,
          status: statusOf(card),
          priority: card.priority,
          created: card.createdAt,
          finished: card.completedAt,
          project: slug,
          dependsOn: card.dependsOn,
          facts: [...statusFact(card.status), ["Assignee", card.assignee ?? ""]],
          comments: card.comments.map(({ author, body }) => ({ author, text: body })),
        }),
      );
  });
  return reading;
}

/** Hermes archives both what was done and what was given up. */
function statusOf({ status, completedAt }: OutsideRecord): Arrival {
  const arrival = arrivalOf(status);
  return arrival === "cancelled" && completedAt ? "closed" : arrival;
}
