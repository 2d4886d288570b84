import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import path from "node:path";
import { dumpLedgerRows } from "@/db/dump";
import { schemaVersion } from "@/db/migrate";
import type { Db } from "@/db/queries";
import { throwRefusal, refuseField } from "@/lib/domain/decision";
import { agentReadableFolders } from "@/lib/domain/settings";
import { iterateCardsForExport } from "@/lib/ledger/backups/export-cards";
import { getLedgerHighWaterMarks } from "@/lib/ledger/backups/high-water-marks";
import { readSettings } from "@/lib/ledger/settings/settings";
import { describeFileError, readFileIfExists, isSystemError } from "@/vault-adapter/disk";
import { relativePathIfInside, isPathInside } from "@/vault-adapter/paths";
import type { HomePaths } from "../home";
import { redactedExportLines, csvExportLines, writeMarkdownExport } from "./export-cards";
import { EXPORT_FORMAT, EXPORT_VERSION, writeExportFileAtomically } from "./export-file";
import { withReadOnlyLedger } from "./read-only-ledger";
import { listSideFiles } from "./side-files";

export interface ExportOptions {
  as: "jsonl" | "markdown" | "csv";
  redacted: boolean;
  /** Allows an earlier export at the same path to be overwritten. */
  replace?: boolean;
}

/** Exports the ledger. It reads in one transaction, so the export is consistent even while a server is writing. */
export function exportLedgerToPath(
  home: HomePaths,
  file: string,
  { as, redacted, replace = false }: ExportOptions,
): Promise<{ path: string; records: number }> {
  if (/^(ledger\.db|[^/]+\.(lock|id|key))/.test(relativePathIfInside(home.folder, file) ?? ""))
    throwRefusal(refuseField("path", `${file} is one of Docket's own files.`, "Choose another name."));
  return withReadOnlyLedger(home, (db) => {
    db.$client.exec("begin");
    // Markdown notes each carry their own sensitivity. A single file cannot, so it must be out of agents' reach.
    if (!redacted && as !== "markdown") checkNotAgentReadable(db, file);
    let records = 0;
    function* counting<T>(all: Iterable<T>) {
      for (const one of all) {
        records++;
        yield one;
      }
    }
    const cards = counting(iterateCardsForExport(db, { redacted }));
    const write = (lines: Iterable<string>) => writeExportFileAtomically(file, lines, replace);
    try {
      mkdirSync(path.dirname(file), { recursive: true });
      if (as === "markdown") writeMarkdownExport(file, cards);
      else if (as === "csv") write(csvExportLines(cards));
      else if (redacted) write(redactedExportLines(cards));
      else write(fullExportLines(db, counting(allRowsAndSideFiles(home, db))));
    } catch (error) {
      if (!isSystemError(error)) throw error;
      throwRefusal(
        refuseField(
          "path",
          `${file} could not be written: ${describeFileError(error)}.`,
          "Check its folder's free space and permissions.",
        ),
      );
    }
    return { path: file, records };
  });
}

function checkNotAgentReadable(db: Db, file: string): void {
  const around = agentReadableFolders(readSettings(db)).find((folder) => isPathInside(folder, file));
  if (around)
    throwRefusal(
      refuseField(
        "path",
        `The export would be inside ${around}, which agents or intake can read.`,
        "Choose another place, or export it redacted.",
      ),
    );
}

function* allRowsAndSideFiles(home: HomePaths, db: Db): Generator<object> {
  yield* dumpLedgerRows(db.$client);
  for (const relative of listSideFiles(home)) {
    const bytes = readFileIfExists(path.join(home.folder, relative));
    if (bytes) yield { type: "file", path: relative, base64: bytes.toString("base64") };
  }
}

/** Yields the lines of a full export. The export has no timestamp, so the same ledger always gives the same bytes. */
function* fullExportLines(db: Db, records: Iterable<object>): Generator<string> {
  const all = createHash("sha256");
  const line = (record: object) => {
    const text = JSON.stringify(record);
    all.update(text);
    return `${text}\n`;
  };
  const { fence: _fence, ...refs } = getLedgerHighWaterMarks(db);
  yield line({
    type: "header",
    format: EXPORT_FORMAT,
    version: EXPORT_VERSION,
    schema: schemaVersion(db.$client),
    refs,
  });
  for (const record of records) yield line(record);
  yield `${JSON.stringify({ type: "end", sha256: all.digest("hex") })}\n`;
}
