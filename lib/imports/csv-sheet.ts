import { CsvError, parse } from "csv-parse/sync";
import Papa from "papaparse";
import { throwRefusal, refuseField } from "@/lib/domain/decision";
import type { ImportReadResult } from "@/lib/domain/imports/record";
import { normaliseImportLabel, quoteForMessage } from "@/lib/domain/imports/parse-values";
import { keysOf } from "@/lib/domain/values";
import { type CsvColumnIndexes, detectCsvColumns } from "./csv-columns";
import { throwBadPath } from "./source";

export interface CsvRow {
  /** A label for the row, such as "row 4", numbered as a spreadsheet would show it. */
  source: string;
  cells: string[];
  /** The label of an earlier row with identical cells, if there is one. */
  duplicateOf: string | undefined;
}

export interface CsvSheet {
  header: string[];
  columns: CsvColumnIndexes;
  rows: CsvRow[];
  skipped: ImportReadResult["skipped"];
}

const DELIMITERS = [",", ";", "\t", "|"];
/** How many rows at the top of a file are searched for the header. */
const HEADER_SEARCH_ROWS = 30;

/** Parses CSV text into a header and data rows. Rows that are damaged or are not data are listed as skipped. */
export function parseCsvSheet(text: string, file: string, titleColumn: string | undefined): CsvSheet {
  // csv-parse can guess too, but its guess throws on a letter outside ASCII.
  const { meta } = Papa.parse(text, { delimitersToGuess: DELIMITERS, skipEmptyLines: true, preview: 1 });
  const { table, unclosed } = parseRows(text, meta.delimiter);
  const { at, header, columns } = findHeader(table, file, titleColumn);
  const rows: CsvRow[] = [];
  const skipped: CsvSheet["skipped"] = [];
  const seen = new Map<string, string>();

  for (const [index, cells] of table.entries()) {
    if (index === at || !cells.some(Boolean)) continue;
    const source = `row ${index + 1}`;
    const content = cells.join("\0");
    if (index < at) skipped.push({ source, reason: "It stands above the header." });
    else if (index === table.length - 1 && !unclosed && endsMidRow(text, table.slice(at + 1), header.length))
      skipped.push({ source, reason: "The file ends in the middle of this row.", broken: true });
    else if (cells.slice(header.length).some(Boolean))
      skipped.push({
        source,
        reason: "It has more cells than the header, so they may have shifted.",
        broken: true,
      });
    else if (content === header.join("\0")) skipped.push({ source, reason: "It repeats the header." });
    else if (isTotalsRow(cells)) skipped.push({ source, reason: "It is a row of totals." });
    else {
      rows.push({ source, cells, duplicateOf: seen.get(content) });
      if (!seen.has(content)) seen.set(content, source);
    }
  }
  if (unclosed) {
    const reason = "A quote is never closed, so nothing from here on can be read.";
    skipped.push({ source: `row ${table.length + 1}`, reason, broken: true });
  }
  return { header, columns, rows, skipped };
}

/** Finds the row with the most recognised headings. This skips any title or notes above the table. */
function findHeader(table: string[][], file: string, titleColumn: string | undefined) {
  const rows = table.slice(0, HEADER_SEARCH_ROWS).map((header, at) => {
    const columns = detectCsvColumns(header, titleColumn);
    const filled = header.filter((name) => normaliseImportLabel(name) !== "").length;
    return { at, header, columns, filled, known: keysOf(columns).length };
  });
  // A data row with the status "To do" can look like a header. It counts as data if a row above it is at least as wide
  // and has as many recognised headings.
  const isData = (row: (typeof rows)[number]) =>
    rows.some(
      (above) =>
        above.at < row.at && above.filled >= Math.max(2, row.filled) && row.known <= Math.max(1, above.known),
    );
  const candidates = rows
    .filter((row) => titleColumn !== undefined || !isData(row))
    .sort((a, b) => b.known - a.known || Math.min(b.filled, 2) - Math.min(a.filled, 2) || a.at - b.at);
  const found = candidates.find(({ columns }) => columns.title !== undefined);
  if (found) return found;

  const isUnsplitHeader = ([first = ""]: string[]) =>
    DELIMITERS.some((mark) => detectCsvColumns(first.split(mark), titleColumn).title !== undefined);
  if (rows.some(({ header, columns }) => columns.title === undefined && isUnsplitHeader(header)))
    throwBadPath(
      `Docket cannot tell what separates the cells of ${file}, because its first rows have different numbers of them.`,
      "Open it in a spreadsheet and save it as CSV again, or delete the rows above the header.",
    );
  const headings = candidates[0]?.header.filter(Boolean).slice(0, 12).map(quoteForMessage) ?? [];
  if (headings.length === 0) throwBadPath(`${file} holds no table.`, "Export it again.");
  const lack = titleColumn === undefined ? "no title column" : `no column ${quoteForMessage(titleColumn)}`;
  const detail = `${file} has ${lack}. Its headings are ${headings.join(", ")}.`;
  return throwRefusal(refuseField("titleColumn", detail, 'Say which holds the titles, as "titleColumn".'));
}

function parseRows(text: string, delimiter: string): { table: string[][]; unclosed: boolean } {
  let table: string[][] = [];
  // `trim` allows spaces around a quoted cell, but rejects a cell that merely starts with a quoted word. If it fails,
  // the text is parsed again with `ltrim`.
  for (const trimming of [{ trim: true }, { ltrim: true }]) {
    table = [];
    try {
      parse(text, {
        ...trimming,
        delimiter,
        record_delimiter: "\n",
        relax_column_count: true,
        relax_quotes: true,
        // Rows are collected in this callback, so that the rows before a parse error are kept.
        on_record: (cells: string[]) => void table.push(cells.map((cell) => cell.trim())),
      });
      return { table, unclosed: false };
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
    }
  }
  return { table, unclosed: true };
}

function isTotalsRow(cells: string[]): boolean {
  const [label = "", ...figures] = cells.filter(Boolean);
  return (
    /^((grand |sub ?)?totals?|sum|summe|gesamt)$/.test(normaliseImportLabel(label)) &&
    figures.length > 0 &&
    !/\p{L}/u.test(figures.join(""))
  );
}

/**
 * Returns whether the file was cut off in its last row. People often omit empty trailing cells, so a short last row
 * counts only if it lacks a line ending and every other row is complete.
 */
function endsMidRow(text: string, rows: string[][], width: number): boolean {
  const short = rows.filter((cells) => cells.length < width && cells.some(Boolean));
  const last = rows.at(-1) ?? [];
  return !text.endsWith("\n") && rows.length > 2 && width > 3 && short.length === 1 && short[0] === last;
}
