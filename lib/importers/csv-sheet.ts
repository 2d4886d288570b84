import { CsvError, type Options, parse } from "csv-parse/sync";
import { fail, refuseField } from "@/lib/domain/decision";
import type { SourceReading } from "@/lib/domain/importing/record";
import { folded, quoted } from "@/lib/domain/importing/words";
import { keysOf } from "@/lib/domain/values";
import { type Columns, columnsIn } from "./csv-columns";

export interface Row {
  /** As a spreadsheet numbers it. */
  source: string;
  cells: string[];
  /** An earlier row that says just the same. */
  twin: string | undefined;
}

export interface Sheet {
  header: string[];
  columns: Columns;
  rows: Row[];
  skipped: SourceReading["skipped"];
}

const DELIMITERS = [",", ";", "\t", "|"];
/** The header is looked for among so many rows at the top. */
const TOP = 30;

/** Finds the table in a file, and sets aside the rows that are not whole. */
export function sheetIn(text: string, file: string, titleColumn: string | undefined): Sheet {
  const { delimiter, at, header, columns } = findHeader(text, file, titleColumn);
  const { table, unclosed } = tableIn(text, { delimiter });
  const sheet: Sheet = { header, columns, rows: [], skipped: [] };
  for (const [index, cells] of table.slice(0, at).entries())
    if (cells.some(Boolean))
      sheet.skipped.push({ source: `row ${index + 1}`, reason: "It stands above the header." });
  const seen = new Map<string, string>();
  const body = table.slice(at + 1);

  for (const [index, cells] of body.entries()) {
    if (cells.every((cell) => cell === "")) continue;
    const source = `row ${at + index + 2}`;
    const isCut = index === body.length - 1 && !unclosed && endsMidRow(text, body, header.length);
    const damage = isCut ? "The file ends in the middle of this row." : damageTo(cells, header.length);
    const content = cells.join("\0");
    if (damage) sheet.skipped.push({ source, reason: damage, broken: true });
    else if (content === header.join("\0")) sheet.skipped.push({ source, reason: "It repeats the header." });
    else if (isTotal(cells)) sheet.skipped.push({ source, reason: "It is a row of totals." });
    else {
      sheet.rows.push({ source, cells, twin: seen.get(content) });
      if (!seen.has(content)) seen.set(content, source);
    }
  }
  if (unclosed) {
    const reason = "A quote is never closed, so nothing from here on can be read.";
    sheet.skipped.push({ source: `row ${table.length + 1}`, reason, broken: true });
  }
  return sheet;
}

/** The delimiter and the row that between them give the most known headings. That passes over titles and notes. */
function findHeader(text: string, file: string, titleColumn: string | undefined) {
  const rows = DELIMITERS.flatMap((delimiter) =>
    tableIn(text, { delimiter, to: TOP }).table.map((header, at) => {
      const columns = columnsIn(header, titleColumn);
      const filled = header.filter((name) => folded(name) !== "").length;
      return { delimiter, at, header, columns, filled, known: keysOf(columns).length };
    }),
  );
  // A task whose status is "To do" looks like a header too, but stands below a row that is as wide.
  const isData = (row: (typeof rows)[number]) =>
    rows.some(
      (above) =>
        above.delimiter === row.delimiter &&
        above.at < row.at &&
        above.filled >= Math.max(2, row.filled) &&
        row.known <= Math.max(1, above.known),
    );
  const candidates = rows
    .filter((row) => titleColumn !== undefined || !isData(row))
    .sort(
      (a, b) =>
        b.known - a.known ||
        Math.min(b.filled, 2) - Math.min(a.filled, 2) ||
        a.at - b.at ||
        b.filled - a.filled,
    );
  const found = candidates.find(({ columns }) => columns.title !== undefined);
  if (found) return found;

  const headings = candidates[0]?.header.filter(Boolean).slice(0, 12).map(quoted) ?? [];
  if (headings.length === 0) fail(refuseField("path", `${file} holds no table.`, "Export it again."));
  const lack = titleColumn === undefined ? "no title column" : `no column ${quoted(titleColumn)}`;
  return fail(
    refuseField(
      "titleColumn",
      `${file} has ${lack}. Its headings are ${headings.join(", ")}.`,
      'Say which holds the titles, as "titleColumn".',
    ),
  );
}

function tableIn(text: string, options: Options): { table: string[][]; unclosed: boolean } {
  const table: string[][] = [];
  const read = (more: Options) => {
    table.length = 0;
    parse(text, {
      ...options,
      ...more,
      record_delimiter: "\n",
      relax_column_count: true,
      relax_quotes: true,
      // Collected here, so that the rows before an error are kept.
      on_record: (cells: string[]) => (table.push(cells.map((cell) => cell.trim())), []),
    });
  };
  // Spaces around a quoted cell need trimming, which refuses a cell that only starts with a quoted word.
  for (const more of [{ trim: true }, { ltrim: true }]) {
    try {
      read(more);
      return { table, unclosed: false };
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
    }
  }
  return { table, unclosed: true };
}

function isTotal(cells: string[]): boolean {
  const [label = "", ...figures] = cells.filter(Boolean);
  return (
    /^((grand |sub ?)?totals?|sum|summe|gesamt)$/.test(folded(label)) &&
    figures.length > 0 &&
    !/\p{L}/u.test(figures.join(""))
  );
}

function damageTo(cells: string[], width: number): string | undefined {
  if (cells.slice(width).some(Boolean)) return "It has more cells than the header, so they may have shifted.";
  return undefined;
}

/** People leave out empty cells at the end of a row, but a program that wrote all of them elsewhere does not. */
function endsMidRow(text: string, rows: string[][], width: number): boolean {
  const short = rows.filter((cells) => cells.length < width && cells.some(Boolean));
  const last = rows.at(-1) ?? [];
  return !text.endsWith("\n") && rows.length > 2 && width > 3 && short.length === 1 && short[0] === last;
}
