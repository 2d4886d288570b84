import path from "node:path";
import { throwRefusal, refuseField } from "@/lib/domain/decision";
import { type DateOrder, isDateOrderAmbiguous, inferDateOrder } from "@/lib/domain/dates/written";
import { parseImportedDate } from "@/lib/domain/dates/timestamps";
import {
  type ImportStatus,
  isClosedOrCancelled,
  type ImportRecord,
  createImportRecord,
  type ImportReadResult,
} from "@/lib/domain/imports/record";
import {
  parseImportStatus,
  isBlankOrPlaceholder,
  isTruthyText,
  parseImportPriority,
  quoteForMessage,
  originalStatusFact,
} from "@/lib/domain/imports/parse-values";
import type { CsvTaskField } from "./csv-columns";
import { type CsvRow, type CsvSheet, parseCsvSheet } from "./csv-sheet";
import { forEachWithoutBlocking } from "./non-blocking";
import { parseDayOrWarn, parseDueTime, type ReadOptions, readImportFile, parseTime } from "./source";
import { isTodoistExport, readTodoistTasks } from "./todoist";

export async function readCsvTasks(file: string, given: ReadOptions): Promise<ImportReadResult> {
  const { text, isEncodingAssumed } = readImportFile(file);
  const sheet = parseCsvSheet(text, file, given.titleColumn);
  const options = { ...given, dateOrder: given.dateOrder ?? detectDateOrder(sheet, file) };
  const name = path.basename(file);
  const { skipped } = sheet;
  const records: ImportRecord[] = [];
  // In a Todoist export, identical rows can be subtasks of different tasks. In other sheets they are skipped as
  // duplicates.
  if (isTodoistExport(sheet)) await readTodoistTasks(sheet, { records, skipped }, options);
  else
    await forEachWithoutBlocking(sheet.rows, (row) => {
      if (row.duplicateOf) skipped.push({ source: row.source, reason: `It repeats ${row.duplicateOf}.` });
      else records.push(toRecord(sheet, row, options));
    });

  // Excel saves a sheet in the encoding of its country, and the file does not say which that was.
  if (isEncodingAssumed)
    records
      .find(({ title, body }) => /\P{ASCII}/u.test(title + body))
      ?.doubts.push(
        'The file is not UTF-8, and was read as Windows-1252. If letters look wrong, save it as "CSV UTF-8".',
      );

  // The file name is added because a source such as "row 4" means little on a card.
  for (const entry of [...records, ...skipped]) entry.source = `${name}, ${entry.source}`;
  return { records, skipped };
}

/**
 * Works out whether the sheet's dates put the day or the month first. Returns undefined if no date that matters is
 * ambiguous. If the sheet does not show the order, throws a refusal that asks the user for it.
 */
function detectDateOrder({ header, columns, rows }: CsvSheet, file: string): DateOrder | undefined {
  const dated = [
    columns.due,
    columns.planned,
    columns.completed,
    header.findIndex((name) => /^date$/i.test(name)),
  ];
  const datesIn = ({ cells }: CsvRow) => dated.map((at) => cells[at ?? -1] ?? "");
  const row = rows.find((one) => datesIn(one).some(isDateOrderAmbiguous));
  if (!row) return undefined;
  const shown = inferDateOrder(
    rows.flatMap((one) => [...datesIn(one), one.cells[columns.created ?? -1] ?? ""]),
  );
  if (shown) return shown;

  const written = datesIn(row).find(isDateOrderAmbiguous) ?? "";
  const [dmy, mdy] = [parseImportedDate(written, "dmy")?.day, parseImportedDate(written, "mdy")?.day];
  const message = `In ${row.source} of ${file}, ${quoteForMessage(written)} could be ${String(dmy)} or ${String(mdy)}.`;
  const hint = 'Say which comes first, as "dateOrder": dmy for the day, mdy for the month.';
  return throwRefusal(refuseField("dateOrder", message, hint));
}

function toRecord(
  { header, columns }: CsvSheet,
  { source, cells }: CsvRow,
  options: ReadOptions,
): ImportRecord {
  const raw = (field: CsvTaskField) => cells[columns[field] ?? -1] ?? "";
  const cell = (field: CsvTaskField) => (isBlankOrPlaceholder(raw(field)) ? "" : raw(field));
  const list = (field: CsvTaskField) =>
    cell(field)
      .split(/[,;]/)
      .map((item) => item.trim())
      .filter(Boolean);
  const time = (field: CsvTaskField) => parseTime(cell(field), options.dateOrder);
  const priority = parseImportPriority(cell("priority"));
  const used = Object.values(columns);
  const doubts: string[] = [];
  return createImportRecord({
    source: cell("id") ? `${source} (${cell("id")})` : source,
    id: cell("id") || null,
    title: raw("title"),
    body: raw("body"),
    status: getRowStatus(cell, (field) => isTruthyText(cell(field)) || time(field) !== null),
    priority,
    dueOn: parseDayOrWarn(cell("due"), doubts, options),
    dueAt: parseDueTime(cell("due"), options),
    plannedOn: parseDayOrWarn(cell("planned"), doubts, options),
    created: time("created"),
    finished: time("completed") ?? time("cancelled") ?? time("archived"),
    tags: list("tags"),
    project: cell("project") || null,
    dependsOn: list("dependsOn"),
    parent: cell("parent") || null,
    facts: [
      ...originalStatusFact(cell("status")),
      ["Priority", priority || /^no priority$/i.test(cell("priority")) ? "" : cell("priority")],
      ...cells.flatMap((value, at): [string, string][] =>
        used.includes(at) || isBlankOrPlaceholder(value) ? [] : [[header[at] || `Column ${at + 1}`, value]],
      ),
    ],
    doubts,
  });
}

/**
 * Works out a row's status from its status column and from columns such as "Completed", which may hold a tick, a word
 * or a date.
 */
function getRowStatus(
  cell: (field: CsvTaskField) => string,
  isSet: (field: CsvTaskField) => boolean,
): ImportStatus {
  const status = parseImportStatus(cell("status"));
  if (isClosedOrCancelled(status)) return status;
  if (isSet("cancelled")) return "cancelled";
  if (isSet("completed") || isTruthyText(cell("status")) || parseImportStatus(cell("completed")) === "closed")
    return "closed";
  return isSet("archived") ? "cancelled" : status;
}
