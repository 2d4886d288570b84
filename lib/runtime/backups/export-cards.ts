import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { stringify as toCsv } from "csv-stringify/sync";
import { stringify as toYaml } from "yaml";
import { markdownLinkToCard, renderExportedCard, exportedCardPath } from "@/lib/domain/backups/card-export";
import { throwRefusal, refuseField } from "@/lib/domain/decision";
import { formatCount } from "@/lib/domain/text";
import type { CardExportEntry } from "@/lib/ledger/backups/export-cards";
import { EXPORT_VERSION, REDACTED_FORMAT } from "./export-file";

// The export formats that are meant for reading: redacted JSON Lines, CSV and Markdown. None of them can be restored.

export function* redactedExportLines(cards: Iterable<CardExportEntry>): Generator<string> {
  const line = (record: object) => `${JSON.stringify(record)}\n`;
  yield line({ type: "header", format: REDACTED_FORMAT, version: EXPORT_VERSION });
  let restricted = 0;
  for (const card of cards)
    if (card.type === "restricted") restricted++;
    else yield line(card);
  yield line({ type: "end", restricted });
}

const CSV_COLUMNS = [
  "ref",
  "type",
  "title",
  "case",
  "status",
  "domain",
  "priority",
  "sensitivity",
  "due",
  "planned",
  "repeats",
  "assignee",
  "tags",
  "project",
  "created",
  "completed",
  "summary",
  "due_at",
];

export function* csvExportLines(cards: Iterable<CardExportEntry>): Generator<string> {
  const line = (cells: string[]) =>
    toCsv([cells], { escape_formulas: true, record_delimiter: "windows", quoted_match: /[\r\n;]/ });
  // Without the byte order mark, Excel reads the file in the machine's legacy encoding.
  yield `\uFEFF${line(CSV_COLUMNS)}`;
  for (const card of cards) {
    if (card.type === "restricted") continue;
    const cells: Record<string, string | string[] | undefined> =
      "title" in card
        ? {
            ...card.properties,
            ref: card.ref,
            type: card.type,
            title: card.title,
            summary: card.summary,
            case: card.case?.ref,
          }
        : card;
    yield line(CSV_COLUMNS.map((name) => [cells[name] ?? ""].flat().join(", ")));
  }
}

export function writeMarkdownExport(folder: string, cards: Iterable<CardExportEntry>): void {
  // Require an empty folder, because a note left from an earlier export could show a card that has since become
  // private.
  if (existsSync(folder) && !(statSync(folder).isDirectory() && readdirSync(folder).length === 0))
    throwRefusal(
      refuseField(
        "path",
        `${folder} is there already, and is not an empty folder.`,
        "Name a new folder for the notes.",
      ),
    );
  for (const name of ["Cases", "Tasks"]) mkdirSync(path.join(folder, name), { recursive: true, mode: 0o700 });
  const write = (name: string, text: string) => writeFileSync(path.join(folder, name), text, { mode: 0o600 });
  const listed: Record<"Cases" | "Tasks in no case", string[]> = { Cases: [], "Tasks in no case": [] };
  let restricted = 0;
  for (const card of cards) {
    if (card.type === "restricted") restricted++;
    else if (card.type === "case" || !("case" in card && card.case))
      listed[card.type === "case" ? "Cases" : "Tasks in no case"].push(`- ${markdownLinkToCard(card, "")}`);
    if ("title" in card)
      write(
        exportedCardPath(card),
        `---\n${toYaml({ ref: card.ref, ...card.properties })}---\n\n${renderExportedCard(card)}`,
      );
  }
  const sections = Object.entries(listed).flatMap(([heading, lines]) =>
    lines.length > 0 ? `## ${heading}\n\n${lines.join("\n")}` : [],
  );
  const withheld = restricted > 0 ? [`Not shown: ${formatCount(restricted, "restricted card")}.`] : [];
  // The index names every case, so mark it highly restricted in case the export is inside a vault.
  write(
    "Index.md",
    `---\nsensitivity: highly_restricted\n---\n\n${["# Cases and tasks", ...sections, ...withheld].join("\n\n")}\n`,
  );
}
