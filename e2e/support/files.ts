import { readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import type { Locator } from "@playwright/test";

/** One pixel. */
export const ONE_PIXEL_PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);

/** Zero until the picture has loaded. */
export const loadedImageWidth = (image: Locator) =>
  image.evaluate((one: HTMLImageElement) => one.naturalWidth);

export const readNoteText = (vault: string, note: string) => readFileSync(path.join(vault, note), "utf8");

/** Every file and folder, with its bytes and when it last changed. */
export function snapshotFolderEntries(folder: string) {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .sort()
    .map((name) => {
      const stats = statSync(path.join(folder, name));
      return [name, stats.mtimeMs, stats.isFile() && readFileSync(path.join(folder, name), "base64")];
    });
}
