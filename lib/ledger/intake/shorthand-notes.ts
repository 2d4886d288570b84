import { isSensitivityLowered } from "@/lib/domain/grants/sensitivity";
import type { IntakePlan } from "@/lib/domain/intake/plan";
import { noteNameFromPath } from "@/lib/domain/work/note-ref";
import { findNote } from "../vault/find";
import { checkAndStageNoteWrite, queueNoteWrite } from "../vault/note-writes";
import { addBatchStep, type BatchContext } from "./batch";
import type { Message } from "./messages";
import { mayNameMessage, queueBatchNoteEdit } from "./notes";

/**
 * Queues the edits in a plan's `notes`, which are checked against the rights of whoever sent the plan. They hold the
 * item's words, so the note's sensitivity follows the same rules as for a fact.
 */
export function queueShorthandNoteEdits(
  asker: BatchContext,
  batch: BatchContext,
  message: Message,
  { notes }: IntakePlan,
): void {
  const level = message.sensitivity;
  const raised = new Set<string>();
  for (const { path, action, text, reason } of notes) {
    const [name, present] = [noteNameFromPath(path), findNote(asker, path).sensitivity];
    if (!mayNameMessage(present, message)) {
      addBatchStep(batch, `Kept “${text}” out of ${name}`, "The item is more restricted than the note", {
        path,
      });
      continue;
    }
    const edit = action === "now" ? { action, text } : { action, text, on: batch.today };
    const staged = checkAndStageNoteWrite(asker, path, edit);
    if (isSensitivityLowered(level, present) && !raised.has(path)) {
      raised.add(path);
      queueBatchNoteEdit(batch, path, { action: "sensitivity", level }, { action: "sensitivity" });
      addBatchStep(batch, `Made ${name} ${level}`, `It took a fact from a ${level} item`, { path });
    }
    queueNoteWrite(batch, { ...staged, batchId: batch.correlationId });
    addBatchStep(batch, action === "now" ? "Replaced a note's Now" : "Added to a note's Log", reason, {
      path,
    });
  }
}
