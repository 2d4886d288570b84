import { PassThrough } from "node:stream";
import { expect, test } from "vitest";
import { askOnTerminal } from "@/lib/cli/prompt";

test.each([
  ["an answer", " yes \r", "yes"],
  ["Ctrl-D", "\u0004", undefined],
])("a question on the terminal takes %s", async (_, keys, expected) => {
  const keyboard = new PassThrough();
  const answer = askOnTerminal("Replace it? ", keyboard, Object.assign(new PassThrough(), { isTTY: true }));
  keyboard.write(keys);
  expect(await answer).toBe(expected);
});
