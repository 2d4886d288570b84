import { LIMITS } from "@/lib/contracts/limits";
import type { Repeat } from "@/lib/domain/agenda/repeat";
import { captureIn } from "@/lib/domain/capture/read-capture";
import { fail, refuseField } from "@/lib/domain/decision";
import type { Note } from "@/lib/domain/notes/note";
import { headingAbove } from "@/lib/domain/notes/sections";
import type { TaskLine } from "@/lib/domain/notes/task-line";
import { plain } from "@/lib/domain/search/snippet";
import { clip } from "@/lib/domain/text";
import { BLANK_CARD } from "@/lib/domain/work/card";
import type { Command, Reading } from "../context";
import { addTask } from "../tasks/create-task";
import { viewTask } from "../tasks/task-view";
import { tasksTracking } from "./cards-of-note";
import { findNote } from "./find";

export const trackLine: Command<"trackLine", { line: TaskLine; note: Note }> = {
  inspect(ctx, { path, line: number, text }) {
    const note = findNote(ctx, path);
    const fitting = note.taskLines.filter((line) => text === undefined || line.text === text);
    const line =
      fitting.find((found) => found.line === number) ?? (text === undefined ? undefined : fitting[0]);
    if (line?.text) return { line, note };
    return fail(
      refuseField(
        "line",
        `Line ${number} of "${path}" is not that checkbox with text.`,
        "Read the note again: taskLines has the numbers.",
      ),
    );
  },

  run(tx, { path, domain }, { line, note }) {
    const tracked = tasksTracking(tx, path).get(line.text);
    if (tracked) return viewTask(tx, tracked);

    const heading = headingAbove(note, line.line)?.text;
    const title = plain(line.text) || line.text;
    const isLong = title.length > LIMITS.title;
    const request = {
      title: clip(title, LIMITS.title),
      summary: isLong || title !== line.text ? clip(line.text, LIMITS.text) : "",
      status: "draft" as const,
      noteRefs: [heading ? { path, heading: clip(heading, LIMITS.title) } : { path }],
      sensitivity: note.sensitivity,
      priority: line.priority ?? BLANK_CARD.priority,
      dueOn: line.dueOn,
      plannedOn: line.plannedOn,
      repeat: repeatOfLine(tx, line),
      domain,
    };
    return viewTask(tx, addTask(tx, request, { unverified: true, trackedLine: { path, text: line.text } }));
  },
};

/** In the Tasks plugin, a missed occurrence stays. A rule that Docket cannot read whole is left out. */
export function repeatOfLine(
  { today, settings }: Reading,
  { repeat: written }: Pick<TaskLine, "repeat">,
): Repeat | undefined {
  const { title, fields } = captureIn(`It ${written?.replace(/when done$/i, "after done") ?? ""}`, {
    ...settings,
    today,
  });
  return title === "It" && fields.repeat ? { ...fields.repeat, missed: "carry" } : undefined;
}
