import type { Stats } from "node:fs";

/**
 * Returns a number that changes whenever the file may have changed. A number is used because it is cheap, and start-up
 * compares one for every file.
 */
export function fileChangeStamp({ ino, size, mtimeMs, ctimeMs }: Stats): number {
  // The fields are multiplied by different primes, so that a change in one is unlikely to cancel out a change in
  // another.
  return (
    Math.floor(ctimeMs) + Math.floor(mtimeMs) * 101 + (size % 2 ** 30) * 1_000_003 + (ino % 2 ** 32) * 104_729
  );
}

const FILE_ERROR_DESCRIPTIONS: Record<string, string> = {
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  ELOOP: "it is a link that goes round in a loop",
  ENOENT: "it leads to nothing",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "the file would be larger than the system allows",
  EIO: "the disk reports a fault",
  ENOTDIR: "a file is where a folder should be",
  ENAMETOOLONG: "its name is too long",
  EROFS: "the disk is read-only",
};

export function describeFileError(error: unknown): string {
  const { code = "unknown cause" } = error as NodeJS.ErrnoException;
  return FILE_ERROR_DESCRIPTIONS[code] ?? code;
}
