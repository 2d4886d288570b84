import type { Invocation } from "./program";

/** The script is fixed. All else goes in one argument, which starts with a brace and so is never an option. */
export function osascript(script: string, argument: Record<string, unknown>): Invocation {
  return { program: "osascript", args: ["-l", "JavaScript", "-e", script, JSON.stringify(argument)] };
}
