import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { stringify as csvLines } from "csv-stringify/sync";
import { stringify as yamlOf } from "yaml";
import { fail, refuseField } from "@/lib/domain/decision";
import { linkTo, recordMarkdown, recordPath } from "@/lib/domain/keeping/card-record";
import { counted } from "@/lib/domain/text";
import type { Exported } from "@/lib/ledger/keeping/card-records";
import { EXPORT_VERSION, REDACTED_FORMAT } from "./export-file";

// The forms that are for reading. None of them can be restored.

export function* redactedLines(cards: Iterable<Exported>): Generator<string> {
  const line = (record: object) => `${JSON.stringify(record)}\n`;
  yield line({ type: "header", format: REDACTED_FORMAT, version: EXPORT_VERSION });
  let restricted = 0;
  for (const card of cards)
    if (card.type === "restricted") restricted++;
    else yield line(card);
  yield line({ type: "end", restricted });
}

const PROPERTIES = [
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
];

export function* sheetLines(cards: Iterable<Exported>): Generator<string> {
  const line = (cells: string[]) =>
    csvLines([cells], { escape_formulas: true, record_delimiter: "windows", quoted_match: /[\r\n;]/ });
  const columns = ["ref", "type", "title", "case", ...PROPERTIES, "summary"];
  // Without the mark, Excel reads it in the machine's old encoding.
  yield `\uFEFF${line(columns)}`;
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
    yield line(columns.map((name) => [cells[name] ?? ""].flat().join(", ")));
  }
}

export function writeNotes(folder: string, cards: Iterable<Exported>): void {
  // Left among the new ones, an old note could show what has since been made private.
  if (existsSync(folder) && !(statSync(folder).isDirectory() && readdirSync(folder).length === 0))
    fail(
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
      listed[card.type === "case" ? "Cases" : "Tasks in no case"].push(`- ${linkTo(card, "")}`);
    if ("title" in card)
      write(
        recordPath(card),
        `---\n${yamlOf({ ref: card.ref, ...card.properties })}---\n\n${recordMarkdown(card)}`,
      );
  }
  const sections = Object.entries(listed).flatMap(([heading, lines]) =>
    lines.length > 0 ? `## ${heading}\n\n${lines.join("\n")}` : [],
  );
  const withheld = restricted > 0 ? [`Not shown: ${counted(restricted, "restricted card")}.`] : [];
  // It names every case, so inside a vault it is for the owner alone.
  write(
    "Index.md",
    `---\nsensitivity: highly_restricted\n---\n\n${["# Cases and tasks", ...sections, ...withheld].join("\n\n")}\n`,
  );
}
