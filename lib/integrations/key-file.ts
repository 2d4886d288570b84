import { readFileSync, statSync } from "node:fs";
import { isValidHeaderValue } from "./http";
import { expandHomePrefix } from "./paths";

const MAX_KEY_BYTES = 8_192;

/** Reads a secret that is to be sent in a header. It is read for every call, so a new one works without a restart. */
export function readKeyFile(typed: string, noun: "key" | "token"): string | { problem: string } {
  const unusable = (why: string) => ({ problem: `The ${noun} file ${typed} ${why}.` });
  try {
    const file = expandHomePrefix(typed);
    const stats = statSync(file);
    const key = stats.isFile() && stats.size <= MAX_KEY_BYTES ? readFileSync(file, "utf8").trim() : "";
    return isValidHeaderValue(key) ? key : unusable(`must hold one line: the ${noun}`);
  } catch {
    return unusable("cannot be read");
  }
}
