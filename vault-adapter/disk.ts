import { type Stats, openSync, closeSync, readSync, readFileSync } from "node:fs";

/**
 * Returns a number that changes whenever the file may have changed. It is part of the digest of a note that is too
 * large to read, so stored digests depend on it.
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

export function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && "syscall" in error;
}

export function withOpenFile<T>(
  file: string,
  flags: string,
  work: (descriptor: number) => T,
  mode?: number,
): T {
  const descriptor = openSync(file, flags, mode);
  try {
    return work(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export function readFileStart(file: string, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  return withOpenFile(file, "r", (descriptor) => bytes.subarray(0, readSync(descriptor, bytes)));
}

/** Reads a file, or returns undefined if it does not exist. Throws if it exists but cannot be read. */
export function readFileIfExists(file: string): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch (error) {
    if (isSystemError(error) && error.code === "ENOENT") return undefined;
    throw error;
  }
}
