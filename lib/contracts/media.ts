/** The media types that a browser may display inline, by file extension. Any other file is offered as a download. */
const INLINE_MEDIA_TYPES = new Map(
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

export const DOWNLOAD_MEDIA_TYPE = "application/octet-stream";

export function mediaTypeForFileName(name: string): string {
  return INLINE_MEDIA_TYPES.get(name.slice(name.lastIndexOf(".") + 1).toLowerCase()) ?? DOWNLOAD_MEDIA_TYPE;
}
