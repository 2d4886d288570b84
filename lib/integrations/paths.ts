import { homedir } from "node:os";

/**
 * Expands a leading `~` to the user's home directory. No shell does that for a path in the settings, or
 * for one in `--vault=~/Notes`.
 */
export function expandHomePrefix(typed: string): string {
  return typed.replace(/^~(?=$|\/)/, () => homedir());
}
