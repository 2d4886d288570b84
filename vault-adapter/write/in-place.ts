import { fsyncSync, ftruncateSync, writeSync } from "node:fs";
import { withOpenFile } from "../disk";

// Notes are overwritten in place, because renaming a new file over a note would change its creation time.

/**
 * Overwrites a file in place, starting at the first byte that differs, and returns once the data is synced to disk.
 */
export function overwriteFileInPlace(file: string, present: Buffer, wanted: Buffer): void {
  withOpenFile(file, "r+", (descriptor) => {
    const write = (from: number, to: number) => {
      for (let at = from; at < to;) at += writeSync(descriptor, wanted, at, to - at, at);
    };
    // The file is extended first, so that a full disk stops the write before any of the old bytes are overwritten.
    write(present.length, wanted.length);
    write(commonPrefixLength(present, wanted), Math.min(present.length, wanted.length));
    ftruncateSync(descriptor, wanted.length);
    fsyncSync(descriptor);
  });
}

/**
 * Returns whether a file's bytes are a mix of `before` and `after`, as an interrupted overwrite leaves them. Zeros are
 * accepted where the file grew, since a power cut can leave those.
 */
export function isTornWrite(present: Buffer, before: Buffer, after: Buffer): boolean {
  const shorter = Math.min(before.length, after.length);
  return (
    !present.equals(before) &&
    !present.equals(after) &&
    present.length >= shorter &&
    present.length <= Math.max(before.length, after.length) &&
    present.every((byte, at) => byte === before[at] || byte === after[at] || (byte === 0 && at >= shorter))
  );
}

/** Returns the bytes that were removed and added between two versions, ignoring their common prefix and suffix. */
export function diffBytes(before: Buffer, after: Buffer) {
  const start = commonPrefixLength(before, after);
  const backwards = (bytes: Buffer) => Buffer.from(bytes.subarray(start)).reverse();
  const end = commonPrefixLength(backwards(before), backwards(after));
  return {
    removed: before.subarray(start, before.length - end),
    added: after.subarray(start, after.length - end),
  };
}

function commonPrefixLength(one: Buffer, other: Buffer): number {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length++;
  return length;
}
