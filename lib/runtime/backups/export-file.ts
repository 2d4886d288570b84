import {
  closeSync,
  fsyncSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { throwRefusal, refuseField, refuseWithoutReplaceFlag } from "@/lib/domain/decision";

export const EXPORT_FORMAT = "docket-export";
export const REDACTED_FORMAT = "docket-redacted";
export const EXPORT_VERSION = 1;

const BUFFER_CHARACTERS = 1 << 16;

/**
 * Writes an export to a temporary file, then renames it. It overwrites only an empty file or, with `replace`, an
 * earlier export.
 */
export function writeExportFileAtomically(file: string, texts: Iterable<string>, replace: boolean): void {
  const present = statSync(file, { throwIfNoEntry: false });
  if (
    present &&
    !(
      present.isFile() &&
      /^(\{"type":"header","format":"docket-|\uFEFFref,type,title|$)/.test(readFileStart(file))
    )
  )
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
  try {
    const handle = openSync(unfinished, "wx", 0o600);
    try {
      let buffer = "";
      for (const text of texts)
        if ((buffer += text).length > BUFFER_CHARACTERS) {
          writeFileSync(handle, buffer);
          buffer = "";
        }
      writeFileSync(handle, buffer);
      fsyncSync(handle);
    } finally {
      closeSync(handle);
    }
    renameSync(unfinished, file);
  } finally {
    rmSync(unfinished, { force: true });
  }
}

/** Returns the first 200 bytes of a file as text, which is enough to recognise its format. */
export function readFileStart(file: string): string {
  const handle = openSync(file, "r");
  try {
    const bytes = Buffer.alloc(200);
    return bytes.toString("utf8", 0, readSync(handle, bytes));
  } finally {
    closeSync(handle);
  }
}
