import { closeSync, fsyncSync, openSync } from "node:fs";

/** Returns once a file's bytes, or a folder's names, are on the disk. */
export function syncFile(file: string): void {
  const descriptor = openSync(file, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
