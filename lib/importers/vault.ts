import { statSync } from "node:fs";
import path from "node:path";
import { SENSITIVITIES } from "@/lib/domain/authority/sensitivity";
import { fail, refuseField } from "@/lib/domain/decision";
import { type ImportRecord, importRecord, type SourceReading } from "@/lib/domain/importing/record";
import { arrivalOf, priorityOf, statusFact } from "@/lib/domain/importing/words";
import { isTemplatePath } from "@/lib/domain/notes/dated";
import type { Note } from "@/lib/domain/notes/note";
import { textsOf } from "@/lib/domain/notes/properties";
import { headingAbove } from "@/lib/domain/notes/sections";
import { isOpenLine, type TaskLine } from "@/lib/domain/notes/task-line";
import { type TaskNote, taskNoteOf } from "@/lib/domain/notes/task-note";
import { plain } from "@/lib/domain/search/snippet";
import { greatest } from "@/lib/domain/values";
import { filePath, isNotePath, noteName } from "@/lib/domain/work/note-ref";
import { isInVault, notesBelow } from "@/vault-adapter/read-folder";
import { paced } from "./pace";
import { type ReadOptions, refusePath } from "./source";

/** Any folder of notes will do. Only those in Docket's own vault can be linked to. */
export async function readVault(given: string, options: ReadOptions): Promise<SourceReading> {
  const { vault, folders = [], linkTargets = [] } = options;
  const isFolder = statSync(given).isDirectory();
  if (!isFolder && !isNotePath(given))
    refusePath(`${given} is neither a folder nor a note.`, "Give the vault, or a folder in it.");
  const place = { root: isFolder ? given : path.dirname(given), linkTargets };
  const missing = folders.find((folder) => !isInVault(place, folder));
  if (missing !== undefined)
    fail(
      refuseField("folders", `${given} has no folder "${missing}".`, "Name it from the top of that path."),
    );
  const scopes = isFolder ? (folders.length > 0 ? folders : [""]) : [path.basename(given).normalize("NFC")];
  const above = vault?.pathOf(place.root);

  const reading: SourceReading = { records: [], skipped: [] };
  await paced(notesBelow(place, scopes), (found) => {
    if ("problem" in found) {
      reading.skipped.push({ source: found.path, reason: found.problem });
      return;
    }
    const own = above === undefined ? vault?.pathOf(found.file) : path.posix.join(above, found.path);
    const note = { ...found.note, path: own ?? found.path };
    const task = taskNoteOf(note.properties);
    const linked = own !== undefined && filePath(own).ok;
    const records = [
      ...(task ? [fromNote(note, task, linked)] : []),
      ...note.taskLines.filter(isOpenLine).map((line) => fromLine(note, line, linked)),
    ];

    reading.skipped.push(...unread(note));
    const byFolder = own === undefined ? "normal" : (vault?.sensitivityOf(own) ?? "highly_restricted");
    const sensitivity = greatest(SENSITIVITIES, note.sensitivity, byFolder);
    for (const record of records) {
      if (note.isTemplate || isTemplatePath(note.path))
        reading.skipped.push({ source: record.source, reason: "It is in a template." });
      else reading.records.push({ ...record, place: found.file, sensitivity });
    }
  });
  return reading;
}

/** Bad properties matter here only if they may have made the note a task. */
function unread({ path: source, problem, propertyLines }: Note): SourceReading["skipped"] {
  return problem && (problem.rule === "unreadable" || "type" in propertyLines)
    ? [{ source, reason: problem.detail }]
    : [];
}

/** A draft, like a line that is tracked by hand. */
function fromLine(note: Note, line: TaskLine, linked: boolean): ImportRecord {
  const title = plain(line.text) || line.text;
  const heading = headingAbove(note, line.line)?.text;
  return importRecord({
    source: `${note.path}:${line.line}`,
    title,
    body: title === line.text ? "" : line.text,
    status: "draft",
    priority: line.priority,
    dueOn: line.dueOn,
    plannedOn: line.plannedOn,
    repeat: line.repeat,
    facts: [["Starts", line.startOn ?? ""]],
    note: linked ? { ref: { path: note.path, ...(heading && { heading }) }, line: line.text } : null,
  });
}

function fromNote(note: Note, task: TaskNote, linked: boolean): ImportRecord {
  const status = arrivalOf(task.status);
  const waitsOn =
    task.waitingOn ?? (task.status === "waiting" ? "Something that the note does not name" : "");
  const wait =
    status === "ready" && waitsOn ? { on: plain(waitsOn) || waitsOn, chaseOn: task.chaseOn } : null;
  return importRecord({
    source: note.path,
    title: noteName(note.path),
    // A note that the card links to is not copied, since the copy would go stale.
    body: linked ? "" : note.body,
    status: wait ? "waiting" : status,
    priority: priorityOf(textsOf(note.properties.priority)[0] ?? ""),
    dueOn: task.dueOn,
    plannedOn: task.plannedOn,
    wait,
    tags: note.tags,
    facts: wait ? [] : statusFact(task.status),
    note: linked ? { ref: { path: note.path }, line: null } : null,
  });
}
