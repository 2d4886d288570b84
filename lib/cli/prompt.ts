import { createInterface } from "node:readline/promises";
import type { Readable, Writable } from "node:stream";

/** Asks a question on the terminal. Returns undefined if the user ends the input with Ctrl-D instead of answering. */
export async function askOnTerminal(
  question: string,
  input: Readable = process.stdin,
  output: Writable = process.stderr,
): Promise<string | undefined> {
  const terminal = createInterface({ input, output });
  const answer = await terminal.question(question).catch(() => undefined);
  terminal.close();
  return answer?.trim();
}
