import path from "node:path";
import { fail, refuse } from "@/lib/domain/decision";
import { type DateOrder, isAmbiguous, orderShownBy, readDate, timeOf } from "@/lib/domain/importing/dates";
import {
  type Arrival,
  hasEnded,
  type ImportRecord,
  importRecord,
  type SourceReading,
} from "@/lib/domain/importing/record";
import { arrivalOf, isBlank, isYes, priorityOf, quoted, statusFact } from "@/lib/domain/importing/words";
import type { Field } from "./csv-columns";
import { type Row, type Sheet, sheetIn } from "./csv-sheet";
import { paced } from "./pace";
import { dayOrDoubt, type ReadOptions, textOfFile } from "./source";
import { isTodoist, readTodoist } from "./todoist";

export async function readCsv(file: string, given: ReadOptions): Promise<SourceReading> {
  const sheet = sheetIn(textOfFile(file), file, given.titleColumn);
  const options = { ...given, dateOrder: given.dateOrder ?? orderOf(sheet, file) };
  const name = path.basename(file);
  const skipped = sheet.skipped;
  const records: ImportRecord[] = [];
  // In Todoist two like rows can be the same step of two tasks. Elsewhere one was pasted twice.
  if (isTodoist(sheet)) await readTodoist(sheet, { records, skipped }, options);
  else
    await paced(sheet.rows, (row) => {
      if (row.twin) skipped.push({ source: row.source, reason: `It repeats ${row.twin}.` });
      else records.push(recordOf(sheet, row, options));
    });

  // "Row 4" says little on a card.
  for (const entry of [...records, ...skipped]) entry.source = `${name}, ${entry.source}`;
  return { records, skipped };
}

/** Asks, unless the sheet itself shows the order or no date that is used depends on it. */
function orderOf({ header, columns, rows }: Sheet, file: string): DateOrder | undefined {
  const dated = [
    columns.due,
    columns.planned,
    columns.completed,
    header.findIndex((name) => /^date$/i.test(name)),
  ];
  const datesIn = ({ cells }: Row) => dated.map((at) => cells[at ?? -1] ?? "");
  const row = rows.find((one) => datesIn(one).some(isAmbiguous));
  if (!row) return undefined;
  const shown = orderShownBy(
    rows.flatMap((one) => [...datesIn(one), one.cells[columns.created ?? -1] ?? ""]),
  );
  if (shown) return shown;

  const written = datesIn(row).find(isAmbiguous) ?? "";
  const [dmy, mdy] = [readDate(written, "dmy")?.day, readDate(written, "mdy")?.day];
  const message = `In ${row.source} of ${file}, ${quoted(written)} could be ${String(dmy)} or ${String(mdy)}.`;
  return fail(
    refuse(
      "invalid_input",
      message,
      'Say which comes first, as "dateOrder": dmy for the day, mdy for the month.',
      {
        errors: [{ path: "dateOrder", message }],
      },
    ),
  );
}

function recordOf({ header, columns }: Sheet, { source, cells }: Row, options: ReadOptions): ImportRecord {
  const raw = (field: Field) => cells[columns[field] ?? -1] ?? "";
  const cell = (field: Field) => (isBlank(raw(field)) ? "" : raw(field));
  const list = (field: Field) =>
    cell(field)
      .split(/[,;]/)
      .map((item) => item.trim())
      .filter(Boolean);
  const time = (field: Field) => timeOf(readDate(cell(field), options.dateOrder));
  const priority = priorityOf(cell("priority"));
  const used = Object.values(columns);
  const doubts: string[] = [];
  return importRecord({
    source: cell("id") ? `${source} (${cell("id")})` : source,
    id: cell("id") || null,
    title: raw("title"),
    body: raw("body"),
    status: statusOf(cell, (field) => isYes(cell(field)) || time(field) !== null),
    priority,
    dueOn: dayOrDoubt(cell("due"), doubts, options),
    plannedOn: dayOrDoubt(cell("planned"), doubts, options),
    created: time("created"),
    finished: time("completed") ?? time("cancelled") ?? time("archived"),
    tags: list("tags"),
    project: cell("project") || null,
    dependsOn: list("dependsOn"),
    parent: cell("parent") || null,
    facts: [
      ...statusFact(cell("status")),
      ["Priority", priority || /^no priority$/i.test(cell("priority")) ? "" : cell("priority")],
      ...cells.flatMap((value, at): [string, string][] =>
        used.includes(at) || isBlank(value) ? [] : [[header[at] || `Column ${at + 1}`, value]],
      ),
    ],
    doubts,
  });
}

/** A column such as "Completed" holds a tick, a word or a day. */
function statusOf(cell: (field: Field) => string, isSet: (field: Field) => boolean): Arrival {
  const said = arrivalOf(cell("status"));
  if (hasEnded(said)) return said;
  if (isSet("cancelled")) return "cancelled";
  if (isSet("completed") || isYes(cell("status")) || arrivalOf(cell("completed")) === "closed")
    return "closed";
  return isSet("archived") ? "cancelled" : said;
}
