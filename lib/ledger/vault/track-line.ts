import { INPUT_LIMITS } from "@/lib/contracts/limits";
import type { TaskRepeat } from "@/lib/domain/agenda/repeat";
import type { Day } from "@/lib/domain/agenda/time";
import { readDateField } from "@/lib/domain/dates/read";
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
      ...parseTaskLineRepeat(tx, line),
      domain,
    };
    return viewTask(tx, addTask(tx, request, { unverified: true, trackedLine: { path, text: line.text } }));
  },
};

/**
 * Gives the fields for a repeat from the Obsidian Tasks plugin or another tool. Missed occurrences carry over, as they
 * do in that plugin. Returns undefined unless the whole rule is understood.
 */
export function parseTaskLineRepeat(
  { today, settings }: ReadContext,
  { repeat: written, dueOn }: Pick<TaskLine, "repeat" | "dueOn">,
): { repeat: TaskRepeat; dueOn: Day; dueAt?: string } | undefined {
  const { repeat, day, time } = readDateField(written ?? "", { today, timeZone: settings.timeZone });
  if (!repeat || !day) return undefined;
  return { repeat: { ...repeat, missed: "carry" }, dueOn: dueOn ?? day, ...(time && { dueAt: time }) };
}
