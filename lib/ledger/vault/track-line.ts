import { INPUT_LIMITS } from "@/lib/contracts/limits";
import type { TaskRepeat } from "@/lib/domain/agenda/repeat";
import { parseCaptureLine } from "@/lib/domain/capture/parse-capture";
import type { Note } from "@/lib/domain/notes/note";
import { findHeadingAboveLine } from "@/lib/domain/notes/sections";
import type { TaskLine } from "@/lib/domain/notes/task-line";
import { stripMarkdown } from "@/lib/domain/search/snippet";
import { truncateToBytes } from "@/lib/domain/text";
import { DEFAULT_CARD_FIELDS } from "@/lib/domain/work/card";
import type { CommandHandler, ReadContext } from "../context";
import { failField } from "../fail";
import { addTask } from "../tasks/create-task";
import { viewTask } from "../tasks/task-view";
import { tasksByTrackedLine } from "./cards-of-note";
import { findNote } from "./find";

export const trackLine: CommandHandler<"trackLine", { line: TaskLine; note: Note }> = {
  inspect(ctx, { path, line: number, text }) {
    const note = findNote(ctx, path);
    const fitting = note.taskLines.filter((line) => text === undefined || line.text === text);
    const line =
      fitting.find((found) => found.line === number) ?? (text === undefined ? undefined : fitting[0]);
    if (line?.text) return { line, note };
    return failField(
      "line",
      `Line ${number} of "${path}" is not that checkbox with text.`,
      "Read the note again: taskLines has the numbers.",
    );
  },

  run(tx, { path, domain }, { line, note }) {
    const tracked = tasksByTrackedLine(tx, path).get(line.text);
    if (tracked) return viewTask(tx, tracked);

    const heading = findHeadingAboveLine(note, line.line)?.text;
    const title = stripMarkdown(line.text) || line.text;
    const isLong = title.length > INPUT_LIMITS.title;
    const request = {
      title: truncateToBytes(title, INPUT_LIMITS.title),
      summary: isLong || title !== line.text ? truncateToBytes(line.text, INPUT_LIMITS.text) : "",
      status: "draft" as const,
      noteRefs: [heading ? { path, heading: truncateToBytes(heading, INPUT_LIMITS.title) } : { path }],
      sensitivity: note.sensitivity,
      priority: line.priority ?? DEFAULT_CARD_FIELDS.priority,
      dueOn: line.dueOn,
      plannedOn: line.plannedOn,
      repeat: parseTaskLineRepeat(tx, line),
      domain,
    };
    return viewTask(tx, addTask(tx, request, { unverified: true, trackedLine: { path, text: line.text } }));
  },
};

/**
 * Parses a repeat rule from the Obsidian Tasks plugin. Missed occurrences carry over, as they do in that plugin.
 * Returns undefined unless the whole rule is understood.
 */
export function parseTaskLineRepeat(
  { today, settings }: ReadContext,
  { repeat: written }: Pick<TaskLine, "repeat">,
): TaskRepeat | undefined {
  const { title, fields } = parseCaptureLine(`It ${written?.replace(/when done$/i, "after done") ?? ""}`, {
    ...settings,
    today,
  });
  return title === "It" && fields.repeat ? { ...fields.repeat, missed: "carry" } : undefined;
}
