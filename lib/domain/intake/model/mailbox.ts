import { formatCount, truncateToBytes } from "../../text";

/** A mailbox with more items than this for the model is sent only if the owner agrees. */
export const MAX_UNASKED_ITEMS = 50;

const MAX_NAME_BYTES = 60;

/** Names the files that are brought in together, which count as one mailbox. */
export function nameMailbox([first = "", ...others]: string[]): string {
  const name = truncateToBytes(first.replace(/[\s\p{Cc}]+/gu, " ").trim(), MAX_NAME_BYTES) || "A folder";
  return others.length > 0 ? `${name} and ${formatCount(others.length, "other file")}` : name;
}
