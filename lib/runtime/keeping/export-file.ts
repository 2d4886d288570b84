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
import { fail, refuseField } from "@/lib/domain/decision";

export const EXPORT_FORMAT = "docket-export";
export const REDACTED_FORMAT = "docket-redacted";
export const EXPORT_VERSION = 1;

const BUFFER_CHARACTERS = 1 << 16;

/** The file gets its name only once it is whole, and takes the place of nothing but an earlier export. */
export function writeWhole(file: string, texts: Iterable<string>): void {
  const present = statSync(file, { throwIfNoEntry: false });
  if (
    present &&
    !(present.isFile() && /^(\{"type":"header","format":"docket-|\uFEFFref,type,title|$)/.test(startOf(file)))
  )
    fail(
      refuseField(
        "path",
        `${file} is there already, and is not an export of Docket's.`,
        "Choose another name.",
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

/** Enough of a file to tell what kind it is. */
export function startOf(file: string): string {
  const handle = openSync(file, "r");
  try {
    const bytes = Buffer.alloc(200);
    return bytes.toString("utf8", 0, readSync(handle, bytes));
  } finally {
    closeSync(handle);
  }
}
