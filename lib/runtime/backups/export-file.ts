import { fsyncSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { throwRefusal, refuseField, refuseWithoutReplaceFlag } from "@/lib/domain/decision";
import { readFileStart, withOpenFile } from "@/vault-adapter/disk";

export const EXPORT_FORMAT = "docket-export";
export const REDACTED_FORMAT = "docket-redacted";
export const EXPORT_VERSION = 1;

const EXPORT_START = /^(\{"type":"header","format":"docket-|\uFEFFref,type,title|$)/;
const BUFFER_CHARACTERS = 1 << 16;

/**
 * Writes an export to a temporary file, then renames it. It overwrites only an empty file or, with `replace`, an
 * earlier export.
 */
export function writeExportFileAtomically(file: string, texts: Iterable<string>, replace: boolean): void {
  const present = statSync(file, { throwIfNoEntry: false });
  if (present && !(present.isFile() && EXPORT_START.test(readFileStart(file, 200).toString())))
    throwRefusal(
      refuseField(
        "path",
        `${file} is there already, and is not an export of Docket's.`,
        "Choose another name.",
      ),
    );
  if (present && present.size > 0 && !replace)
    throwRefusal(
      refuseWithoutReplaceFlag(
        "path",
        `${file} is there already, and holds an earlier export.`,
        'Choose another name, or replace it: add --replace to the command, or "replace" to the request.',
      ),
    );
  const unfinished = `${file}.${process.pid}.part`;
  const writeAll = (descriptor: number) => {
    let buffer = "";
    for (const text of texts) {
      buffer += text;
      if (buffer.length < BUFFER_CHARACTERS) continue;
      writeFileSync(descriptor, buffer);
      buffer = "";
    }
    writeFileSync(descriptor, buffer);
    fsyncSync(descriptor);
  };
  try {
    withOpenFile(unfinished, "wx", writeAll, 0o600);
    renameSync(unfinished, file);
  } finally {
    rmSync(unfinished, { force: true });
  }
}
