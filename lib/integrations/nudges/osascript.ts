import type { ProgramInvocation } from "./program";

/**
 * Builds an osascript command for a fixed script. All data goes in one JSON argument, which starts with a brace and so
 * cannot be mistaken for an option.
 */
export function osascriptInvocation(script: string, argument: Record<string, unknown>): ProgramInvocation {
  return { program: "osascript", args: ["-l", "JavaScript", "-e", script, JSON.stringify(argument)] };
}
