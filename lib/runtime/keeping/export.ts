import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import path from "node:path";
import { dump } from "@/db/dump";
import { schemaVersion } from "@/db/migrate";
import type { Db } from "@/db/rows";
import { fail, refuseField } from "@/lib/domain/decision";
import { cardRecords } from "@/lib/ledger/keeping/card-records";
import { latestMarks } from "@/lib/ledger/keeping/marks";
import { pathWithin } from "@/vault-adapter/paths";
import { causeOf } from "@/vault-adapter/stats";
import type { Home } from "../home";
import { redactedLines, sheetLines, writeNotes } from "./export-cards";
import { EXPORT_FORMAT, EXPORT_VERSION, writeWhole } from "./export-file";
import { withLedger } from "./own-ledger";
import { bytesIfThere, sideFiles } from "./side-files";

export interface ExportAsked {
  as: "jsonl" | "markdown" | "csv";
  redacted: boolean;
}

/** One moment of the ledger, whatever a running server writes meanwhile. */
export function exportLedger(
  home: Home,
  file: string,
  { as, redacted }: ExportAsked,
): Promise<{ path: string; records: number }> {
  if (
    pathWithin(home.folder, file) !== undefined &&
    /^(ledger\.db|[^/]+\.(lock|id|key))/.test(path.relative(home.folder, file))
  )
    fail(refuseField("path", `${file} is one of Docket's own files.`, "Choose another name."));
  return withLedger(home, (db) => {
    db.$client.exec("begin");
    let records = 0;
    function* counting<T>(all: Iterable<T>) {
      for (const one of all) {
        records++;
        yield one;
      }
    }
    const cards = counting(cardRecords(db, { redacted }));
    try {
      mkdirSync(path.dirname(file), { recursive: true });
      if (as === "markdown") writeNotes(file, cards);
      else if (as === "csv") writeWhole(file, sheetLines(cards));
      else if (redacted) writeWhole(file, redactedLines(cards));
      else writeWhole(file, fullLines(db, counting(everything(home, db))));
    } catch (error) {
      if (!(error instanceof Error && "syscall" in error)) throw error;
      fail(
        refuseField(
          "path",
          `${file} could not be written: ${causeOf(error)}.`,
          "Check its folder's free space and permissions.",
        ),
      );
    }
    return { path: file, records };
  });
}

function* everything(home: Home, db: Db): Generator<object> {
  yield* dump(db.$client);
  for (const relative of sideFiles(home)) {
    const bytes = bytesIfThere(path.join(home.folder, relative));
    if (bytes) yield { type: "file", path: relative, base64: bytes.toString("base64") };
  }
}

/** It holds no time of its own, so the same ledger always gives the same bytes. */
function* fullLines(db: Db, records: Iterable<object>): Generator<string> {
  const all = createHash("sha256");
  const line = (record: object) => {
    const text = JSON.stringify(record);
    all.update(text);
    return `${text}\n`;
  };
  const { fence: _fence, ...refs } = latestMarks(db);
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
