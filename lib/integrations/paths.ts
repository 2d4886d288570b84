import { homedir } from "node:os";

/** No shell has seen a path that was typed into the settings. */
export function withHome(typed: string): string {
  return typed.replace(/^~(?=$|\/)/, () => homedir());
}
