/** What a browser may show in place. Anything else is only offered as a download. */
const MEDIA_TYPES = new Map(
  Object.entries({
    png: "image/png",
    jpg: "image/jpeg",
    jpeg: "image/jpeg",
    gif: "image/gif",
    webp: "image/webp",
    avif: "image/avif",
    bmp: "image/bmp",
    svg: "image/svg+xml",
    ics: "text/calendar; charset=utf-8",
    txt: "text/plain; charset=utf-8",
  }),
);

export const DOWNLOAD = "application/octet-stream";

export function mediaTypeOf(name: string): string {
  return MEDIA_TYPES.get(name.slice(name.lastIndexOf(".") + 1).toLowerCase()) ?? DOWNLOAD;
}
