import type { ComponentProps } from "react";
import { toast } from "sonner";
import { DOWNLOAD_MEDIA_TYPE } from "@/lib/contracts/media";
import type { Button } from "../ui/button";
import { AsyncButton } from "../ui/async-button";
import { formatRequestError } from "../labels/refusal";

/**
 * How long a download's blob URL stays valid, which must allow time for the browser to ask where to save the
 * file.
 */
const BLOB_URL_LIFETIME_MS = 60_000;

export function downloadFile(file: File): void {
  // A blob URL has Docket's origin, so give the blob a media type that no browser will render as a page.
  const href = URL.createObjectURL(new Blob([file], { type: DOWNLOAD_MEDIA_TYPE }));
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), BLOB_URL_LIFETIME_MS);
}

/**
 * A button that fetches a file and saves it. A plain link would be refused, because a link cannot send the
 * sign-in proof.
 */
export function DownloadButton({
  read,
  ...props
}: { read: () => Promise<File> } & Omit<ComponentProps<typeof Button>, "onClick">) {
  const download = () =>
    read().then(downloadFile, (error: unknown) => toast.error(formatRequestError(error as Error)));
  return <AsyncButton busyLabel="Downloading…" run={download} {...props} />;
}
